import { type CodingEngine, MCP_NAME } from "./coding-engine.ts";

export const copilot: CodingEngine = {
  package: "@github/copilot",
  version: "1.0.102",
  launcher: "npm-loader.js",
  providers: { anthropic: "messages", openai: "responses", openrouter: "chat" },
  protocol: "chat",
  // Which of two names it offers depends on the model.
  tools: {
    readFile: ["view"],
    listFiles: ["glob"],
    searchFiles: ["grep", "rg"],
    writeFile: ["create", "apply_patch"],
    editFile: ["edit", "apply_patch"],
    bash: ["bash", "read_bash", "stop_bash", "list_bash"],
  },
  launch({ home, system, prompt, model, proxy, mcp, tools, timeoutMs }) {
    const server = { type: "http", ...mcp, tools: ["*"], timeout: timeoutMs };
    return {
      args: [
        ...["--silent", "--no-ask-user", "--no-auto-update", "--no-custom-instructions", "--disable-builtin-mcps"],
        ...["--allow-all-tools", "--allow-all-paths", "--allow-all-urls", "--available-tools", ...tools, MCP_NAME],
      ],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_MODEL: model.id,
        COPILOT_PROVIDER_API_KEY: proxy.key,
        ...(model.protocol === "messages"
          ? { COPILOT_PROVIDER_TYPE: "anthropic", COPILOT_PROVIDER_BASE_URL: proxy.url }
          : { COPILOT_PROVIDER_BASE_URL: `${proxy.url}/v1` }),
        ...(model.protocol === "responses" && { COPILOT_PROVIDER_WIRE_API: "responses" }),
        ...(model.contextWindow && {
          COPILOT_PROVIDER_MAX_PROMPT_TOKENS: String(Math.floor(model.contextWindow * 0.75)),
        }),
        // It unpacks its code there, and other jobs' commands can write to the shared cache.
        XDG_CACHE_HOME: `${home}/.cache`,
      },
      files: {
        [`${home}/.copilot/mcp-config.json`]: JSON.stringify({ mcpServers: { [MCP_NAME]: server } }),
        [`${home}/.copilot/settings.json`]: JSON.stringify({ disableAllHooks: true, memory: false }),
      },
      // It has no way to add to its system prompt but the instruction files, which are off.
      input: `<instructions>\n${system}\n</instructions>\n\n${prompt}`,
    };
  },
};
