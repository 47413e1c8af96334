import { posix } from "node:path";
import * as v from "valibot";
import { DEFAULT_SETTINGS } from "../core/default-settings.ts";
import type { Command, McpServer, Settings } from "../core/definitions.ts";
import type { Parsed } from "../core/problem.ts";
import { channelSettings } from "./channel-settings.ts";
import { check, conclude, either, fields, isText } from "./check.ts";
import { readYaml } from "./document.ts";
import { amount, choice, count, flag, listOf, listWith, positiveCount, scalar, text } from "./scalars.ts";
import { readSettingsSchedules, settingsSchedule } from "./schedule.ts";
import {
  commandLine,
  defined,
  filledText,
  hosts,
  httpUrl,
  jobLimitEntries,
  jobLimitsOf,
  MODEL_NAME,
  secretNames,
  variableName,
} from "./shared-schemas.ts";
import { isBuiltInName } from "./tool-names.ts";

const modelName = scalar('"provider:model", such as openai:gpt-5', (typed) =>
  MODEL_NAME.test(typed) ? typed : undefined,
);

function folder(expected: string, reserved?: RegExp) {
  return scalar(`a folder inside the repository, ${expected}`, (typed) => {
    const path = posix.normalize(typed.replaceAll("\\", "/")).replace(/\/$/, "");
    const outside = /^(\/|~|[a-z]:)|^(\.{0,2}|forgeline\.ya?ml)(\/|$)|(^|\/)\.git(\/|$)|\p{Cc}/iu;
    return outside.test(path) || reserved?.test(path) ? undefined : path;
  });
}

const statePath = folder("such as projects, outside .git, .github and bots", /^(\.github|bots)(\/|$)/i);
const home = folder("such as forgeline-bots, outside .git, .github and projects", /^(\.github|projects)(\/|$)/i);
const botFolder = folder("such as .claude/agents, outside .git");

// The rules of git-check-ref-format. A branch named "forgeline" would block every work branch beneath it.
const BAD_BRANCH = /^$|^(@|HEAD)$|^(-|refs\/)|[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)[./]|\.lock(\/|$)|[./]$/u;
const stateBranch = scalar('a branch name that git accepts, such as forgeline-state, outside "forgeline/"', (typed) =>
  BAD_BRANCH.test(typed) || /^forgeline(\/|$)/i.test(typed) ? undefined : typed,
);

// Two underscores part a server's name from its tool's.
const serverName = v.pipe(
  v.string(),
  v.regex(/^[a-z][a-z\d]*([_-][a-z\d]+)*$/i, "must be named with letters, digits and single - or _, such as my-docs."),
  v.check((name) => !isBuiltInName(name), "has the name of a built-in tool or group. Choose another."),
);

const stdioServer = v.pipe(
  fields({ command: filledText, args: v.optional(v.array(text), []), env: v.optional(secretNames, []) }),
  v.transform(({ command, args, env }): McpServer => ({ kind: "stdio", command, args, env })),
);
const httpServer = v.pipe(
  fields({ url: httpUrl, token_env: v.optional(variableName) }),
  v.transform(({ url, token_env }) => defined<McpServer>({ kind: "http", url, tokenEnv: token_env })),
);
const mcpServer = either((typed) => "url" in Object(typed), httpServer, stdioServer);

const provider = v.pipe(
  fields({
    base_url: v.optional(httpUrl),
    api_key_env: v.optional(variableName),
  }),
  v.transform((typed) => defined({ baseUrl: typed.base_url, apiKeyEnv: typed.api_key_env })),
);

const modelFacts = v.pipe(
  fields({
    input_price: v.optional(amount),
    output_price: v.optional(amount),
    context_window: v.optional(positiveCount),
  }),
  v.transform((typed) =>
    defined({ inputPrice: typed.input_price, outputPrice: typed.output_price, contextWindow: typed.context_window }),
  ),
);

function command(secrets: v.GenericSchema<string | string[], string[]>) {
  const short = v.pipe(
    commandLine,
    v.transform((run): Command => ({ run, secrets: [], hosts: [] })),
  );
  const long = fields({ run: commandLine, secrets: v.optional(secrets, []), hosts: v.optional(hosts, []) });
  return either(isText, short, long);
}

const noSecrets = v.pipe(
  secretNames,
  v.empty("is not allowed: the check runs code that a bot wrote. Move what needs a secret to setup."),
);

const noSandbox = v.pipe(
  scalar('"none", or a map such as { hosts: [example.com] }', (typed) => /^none$/i.exec(typed)?.[0]),
  v.transform(() => ({ kind: "none" as const })),
);
const isolated = v.pipe(
  fields({ hosts: v.optional(hosts, []) }),
  v.transform((typed) => ({ kind: "isolated" as const, hosts: typed.hosts })),
);

export const SETTINGS_SCHEMA = fields({
  model: v.optional(modelName),
  providers: v.optional(v.record(v.string(), provider), {}),
  models: v.optional(v.record(modelName, modelFacts), {}),
  definitions: v.optional(home),
  state: v.optional(fields({ branch: v.optional(stateBranch), path: v.optional(statePath) }), {}),
  handoff: v.optional(choice(["dispatch", "inline"])),
  approvers: v.optional(listOf(/^@?[\w-]+$/, "one person's GitHub login"), []),
  limits: v.optional(
    fields({
      ...jobLimitEntries,
      parallel_jobs: v.optional(positiveCount),
      attempts: v.optional(positiveCount),
      usd_per_project: v.optional(amount),
      usd_per_day: v.optional(amount),
      spawn_depth: v.optional(count),
      spawns: v.optional(count),
      bot_schedules: v.optional(count),
    }),
    {},
  ),
  setup: v.optional(command(secretNames)),
  check: v.optional(command(noSecrets)),
  sandbox: v.optional(either(isText, noSandbox, isolated)),
  leader: v.optional(filledText),
  bot_folders: v.optional(listWith(botFolder), []),
  mcp_servers: v.optional(v.record(serverName, mcpServer), {}),
  schedules: v.optional(v.array(settingsSchedule), []),
  channels: v.optional(channelSettings, {}),
  transcripts: v.optional(fields({ tool_results: v.optional(flag) }), {}),
});

/** Reads forgeline.yml. With no file, or an empty one, the settings are the defaults. A wrong schedule is left out. */
export function readSettings(file: string, bytes: Uint8Array | undefined): Parsed<Settings> {
  const document = readYaml(file, bytes ?? new Uint8Array());
  if (!document.value) return { problems: document.problems };
  const { data, lineOf } = document.value;
  const { value, problems } = check(SETTINGS_SCHEMA, { ...document.value, data: { ...data, schedules: [] } }, file);
  const schedules = readSettingsSchedules(file, document.value);
  const settings = value && { ...settingsOf(value), ...schedules.read };
  const shared = settings && sharedFolder(settings);
  if (shared) {
    const message = `"${shared.key}" cannot hold "${shared.path}", which overlaps ${shared.other}. Keep agent files elsewhere.`;
    problems.push({ file, line: lineOf([shared.key]), severity: "error", message });
  }
  const all = conclude(undefined, [...problems, ...schedules.problems]).problems;
  return settings && !shared ? { value: settings, problems: all } : { problems: all };
}

/** Bots write the reports in the state folder, so a report must never load as a bot. Nor may a file load twice. */
function sharedFolder({ home, botFolders, state }: Settings) {
  const pairs = [
    { key: "definitions", path: home, other: "the state folder", taken: state.path },
    ...botFolders.flatMap((path) => [
      { key: "bot_folders", path, other: "the state folder", taken: state.path },
      { key: "bot_folders", path, other: `${home}/`, taken: home },
    ]),
  ];
  return pairs.find(({ path, taken }) => overlap(path, taken));
}

function overlap(one: string, other: string): boolean {
  const [a, b] = [`${one.toLowerCase()}/`, `${other.toLowerCase()}/`];
  return a.startsWith(b) || b.startsWith(a);
}

function settingsOf(typed: v.InferOutput<typeof SETTINGS_SCHEMA>): Settings {
  const { definitions, state, approvers, limits, bot_folders, mcp_servers, transcripts, schedules: _, ...rest } = typed;
  return {
    ...DEFAULT_SETTINGS,
    ...rest,
    home: definitions ?? DEFAULT_SETTINGS.home,
    botFolders: bot_folders,
    mcpServers: mcp_servers,
    keepToolResults: transcripts.tool_results ?? DEFAULT_SETTINGS.keepToolResults,
    state: { ...DEFAULT_SETTINGS.state, ...state },
    approvers: [...new Set(approvers.map((login) => login.replace("@", "").toLowerCase()))],
    limits: {
      ...DEFAULT_SETTINGS.limits,
      ...jobLimitsOf(limits),
      ...defined({
        parallelJobs: limits.parallel_jobs,
        attempts: limits.attempts,
        usdPerProject: limits.usd_per_project,
        usdPerDay: limits.usd_per_day,
        spawnDepth: limits.spawn_depth,
        spawns: limits.spawns,
        botSchedules: limits.bot_schedules,
      } as Partial<Settings["limits"]>),
    },
  };
}
