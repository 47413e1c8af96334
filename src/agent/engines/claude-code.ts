import { type CodingEngine, MCP_NAME } from "./coding-engine.ts";

export const claudeCode: CodingEngine = {
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  launcher: "cli-wrapper.cjs",
  providers: { anthropic: "messages" },
  protocol: "messages",
  tools: {
    readFile: ["Read"],
    listFiles: ["Glob"],
    searchFiles: ["Grep"],
    writeFile: ["Write"],
    editFile: ["Edit"],
    bash: ["Bash"],
  },
  launch({ home, system, prompt, model, proxy, mcp, tools, timeoutMs }) {
    const [systemFile, mcpFile] = [`${home}/.claude/system.md`, `${home}/.claude/mcp.json`];
    return {
      args: [
        ...["--print", "--no-session-persistence", "--model", model.id, "--append-system-prompt-file", systemFile],
        ...["--setting-sources", "", "--disable-slash-commands", "--strict-mcp-config", "--mcp-config", mcpFile],
        ...["--permission-mode", "dontAsk", "--tools", tools.join()],
        ...["--allowedTools", [...tools, `mcp__${MCP_NAME}`].join()],
      ],
      env: {
        ANTHROPIC_BASE_URL: proxy.url,
        ANTHROPIC_API_KEY: proxy.key,
        ANTHROPIC_DEFAULT_HAIKU_MODEL: model.id,
        CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
        // An @path in the task would otherwise bring that file in, whatever the bot is granted.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
        CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        ENABLE_TOOL_SEARCH: "false",
        MCP_TOOL_TIMEOUT: String(timeoutMs),
        CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: String(timeoutMs),
        ...(model.contextWindow && { CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(model.contextWindow) }),
      },
      files: {
        [systemFile]: system,
        [mcpFile]: JSON.stringify({ mcpServers: { [MCP_NAME]: { type: "http", ...mcp } } }),
      },
      input: prompt,
    };
  },
};
