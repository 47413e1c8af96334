import type { EngineName } from "../../core/definitions.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { CodingEngine } from "./coding-engine.ts";
import { copilot } from "./copilot.ts";

export const ENGINES: Record<EngineName, CodingEngine> = { "claude-code": claudeCode, codex, copilot };
