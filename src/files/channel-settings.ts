import * as v from "valibot";
import type { ChannelSettings } from "../core/definitions.ts";
import { SERVICE_CHANNELS } from "../core/target.ts";
import { fields } from "./check.ts";
import { flag, listWith, scalar } from "./scalars.ts";
import { defined, httpUrl, variableName } from "./shared-schemas.ts";

const issue = scalar("an issue's number, such as 12", (typed) => /^#?([1-9]\d{0,9})$/.exec(typed)?.[1]);
const chat = scalar("a chat's id, such as C0123ABCD or -1001234567890", (typed) => /^\S{1,200}$/u.exec(typed)?.[0]);

const places = (target: typeof chat) => ({
  target: v.optional(target),
  other_targets: v.optional(listWith(target), []),
  gates: v.optional(flag, "false"),
});
const github = fields(places(issue));
const service = fields({ ...places(chat), token_env: v.optional(variableName), base_url: v.optional(httpUrl) });

function channel(schema: v.GenericSchema<unknown, v.InferOutput<typeof service>>) {
  return v.pipe(
    schema,
    v.check(({ gates, target }) => !gates || target !== undefined, 'has "gates" but nowhere to tell. Add "target".'),
    v.transform(({ target, gates, ...typed }) =>
      defined<ChannelSettings>({
        target,
        gates,
        otherTargets: typed.other_targets,
        tokenEnv: typed.token_env,
        baseUrl: typed.base_url,
      }),
    ),
  );
}

/** The settings' `channels`. */
export const channelSettings = fields(
  Object.fromEntries(SERVICE_CHANNELS.map((name) => [name, v.optional(channel(name === "github" ? github : service))])),
);
