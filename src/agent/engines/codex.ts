import { stringify } from "smol-toml";
import { type CodingEngine, MCP_NAME } from "./coding-engine.ts";

const FEATURES_OFF = [
  ...["apps", "plugins", "hooks", "skill_mcp_dependency_install", "tool_suggest", "goals", "multi_agent"],
  ...["browser_use", "computer_use", "image_generation", "enable_request_compression", "unbounded_connection_retries"],
];

export const codex: CodingEngine = {
  package: "@openai/codex",
  version: "0.177.4",
  launcher: "bin/codex.js",
  providers: { openai: "responses" },
  protocol: "responses",
  // It reads files only through its shell, and has apply_patch only for the models that it knows.
  tools: { bash: ["shell"] },
  launch({ dir, home, system, prompt, model, proxy, mcp, tools, timeoutMs }) {
    const hasShell = tools.includes("shell");
    const config = {
      model: model.id,
      model_provider: "forgeline",
      model_context_window: model.contextWindow,
      developer_instructions: system,
      approval_policy: "never",
      // Its own sandbox cannot start inside ours. apply_patch cannot be taken away, but "read-only" refuses it.
      sandbox_mode: hasShell ? "danger-full-access" : "read-only",
      // A login shell would lose the PATH that holds the toolchains.
      allow_login_shell: false,
      web_search: "disabled",
      project_doc_max_bytes: 0,
      check_for_update_on_startup: false,
      projects: { [dir]: { trust_level: "untrusted" } },
      skills: { include_instructions: false, bundled: { enabled: false } },
      agents: { enabled: false },
      analytics: { enabled: false },
      features: {
        ...Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
        shell_tool: hasShell,
        view_image: hasShell,
      },
      model_providers: {
        forgeline: { name: "Forgeline", base_url: `${proxy.url}/v1`, env_key: "FORGELINE_PROXY_KEY" },
      },
      mcp_servers: {
        [MCP_NAME]: {
          url: mcp.url,
          http_headers: mcp.headers,
          required: true,
          // The model would otherwise have to search for finish before it could see how to call it.
          omit_tools_from: ["deferred"],
          default_tools_approval_mode: "approve",
          tool_timeout_sec: Math.ceil(timeoutMs / 1000),
        },
      },
    };
    return {
      args: ["exec", "--strict-config", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "-"],
      // It sets up its helper programs only if its home is outside TMPDIR.
      env: { FORGELINE_PROXY_KEY: proxy.key, TMPDIR: `${home}/tmp` },
      files: { [`${home}/.codex/config.toml`]: stringify(config), [`${home}/tmp/.keep`]: "" },
      input: prompt,
    };
  },
};
