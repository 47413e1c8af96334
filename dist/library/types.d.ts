/** A language model of the AI SDK, such as `openai("gpt-5-mini")`. */
export interface AiSdkModel {
    readonly specificationVersion: "v2" | "v3" | "v4";
    readonly provider: string;
    readonly modelId: string;
    doStream(options: never): PromiseLike<unknown>;
}
export interface OpenRouterOptions {
    apiKey: string | undefined;
    baseURL?: string;
}
export interface SquadOptions {
    /** A repository that is set up for Forgeline, or a folder with `agents/leader.md`. Left out, the current folder. */
    rootDir?: string;
    /** For bots that name none: `provider:model`, or an OpenRouter id such as `openai/gpt-5-mini`. */
    model?: string;
    /** An AI SDK model, on which every bot then runs, or an `OpenRouterLlm`. */
    llm?: AiSdkModel | Readonly<OpenRouterOptions>;
    /** In a clone, use the local branches in place of origin's. */
    local?: boolean;
    /** How long before its deadline a bot is told to wrap up. Left out, a minute. */
    wrapUpThresholdMs?: number;
    /** How long a finished child can be spoken to. Left out, 24 hours. */
    sessionTtlMs?: number;
    /** How often a model call that fails for a passing reason is repeated. Left out, twice. */
    llmChatMaxRetries?: number;
    logsDir?: string;
    /**
     * Names the log, and the program that conversations and their results belong to, in any clone. Left out, they belong
     * to this main script in this clone.
     */
    appName?: string;
}
export interface ForgeOptions extends SquadOptions {
    /** A turn's soft deadline. Left out, 5 minutes. */
    maxRuntimeMs?: number;
    /** Left out, 50. */
    maxMessagesPerSession?: number;
    /** How often a started leader fires schedules and delivers their results. Left out, 30 seconds. */
    tickMs?: number;
}
export interface MessageFile {
    path: string;
    caption?: string;
    name?: string;
    mimeType?: string;
    metadata?: Record<string, unknown>;
}
/** It needs `sessionId` or `sessionKey`, and `content` or `file`. */
export interface InboundMessage {
    sessionId?: string | number;
    sessionKey?: string | number;
    /** Left out, `user`. */
    role?: string;
    content?: string;
    replyToId?: string | number;
    metadata?: Record<string, unknown>;
    file?: Partial<MessageFile>;
}
export interface OutboundMessage {
    sessionId: string;
    sessionKey: string;
    role: "assistant";
    /** The reply, a file's caption, or what went wrong. */
    content: string;
    /** Those of the message that it answers. */
    replyToId?: string | number;
    metadata?: Record<string, unknown>;
    timedOut: boolean;
    error?: string;
    file?: MessageFile;
}
export interface SendResult extends OutboundMessage {
    /** The reply, or null when there is an `error`. */
    response: string | null;
    /** What the leader sent during the turn. */
    files: MessageFile[];
}
/** Resolves once the message is answered. It never rejects. */
export type Receive = (message: InboundMessage) => Promise<void>;
export interface Leader {
    readonly id: string;
    readonly name: string;
    /** `start` calls `connect`. If that gives a function, `stop` calls it. */
    onMessage(connect: (receive: Receive) => unknown): Leader;
    sendMessage(deliver: (message: OutboundMessage) => unknown): Leader;
    /** One turn, whose reply is given back and not delivered. Left out, the session is `default`. */
    send(content: string, options?: Omit<InboundMessage, "content">): Promise<SendResult>;
    /** Connects the channels, and takes up the jobs that conversations were waiting for. */
    start(): Promise<Leader>;
    /** Answers the messages already received, then interrupts running jobs, which the next `start` takes up. */
    stop(): Promise<void>;
}
/** A record's main keys. It has the others that `--json` shows, too. */
export interface ProjectInfo {
    id: string;
    title: string;
    status: "active" | "waiting" | "blocked" | "paused" | "done" | "cancelled";
    phase: string;
}
export interface TodoInfo {
    id: string;
    project: string;
    title: string;
    status: "open" | "doing" | "done" | "blocked";
    result?: string;
}
export interface JobInfo {
    id: string;
    status: "queued" | "running" | "waiting" | "completed" | "failed" | "aborted";
    bot?: string;
    result: string;
    error?: string;
    question?: string;
    cost: {
        usd: number;
        tokens: number;
    };
}
export interface GateInfo {
    id: string;
    status: "open" | "approved" | "changes" | "rejected" | "withdrawn";
    title: string;
    summary: string;
    project?: string;
    url?: string;
}
export interface Finding {
    file: string;
    line: number;
    severity: "error" | "warning";
    message: string;
}
export interface SquadStatus {
    paused: boolean;
    projects: ProjectInfo[];
    todos: TodoInfo[];
    /** Those that have not ended. */
    jobs: JobInfo[];
    gates: GateInfo[];
    findings: Finding[];
}
export interface TodoFields {
    status?: TodoInfo["status"];
    bot?: string;
    for?: "human";
    priority?: string;
    after?: string[];
}
/** The engine's operations. Only `run` does work: the others commit what is asked, as the commands do. */
export interface Squad {
    status(): Promise<SquadStatus>;
    validate(): Promise<Finding[]>;
    /** Does all due work in this process, and gives the jobs that ended. */
    run(): Promise<JobInfo[]>;
    startProject(request: {
        goal: string;
        workflow?: string;
        slug?: string;
    }): Promise<ProjectInfo>;
    addTodo(todo: {
        title: string;
        body?: string;
        project?: string;
    } & TodoFields): Promise<TodoInfo>;
    setTodo(id: string, fields: TodoFields): Promise<TodoInfo>;
    /** Gives the job's id. A repeated `key` spawns nothing. */
    spawn(request: {
        bot: string;
        message: string;
        key?: string;
    }): Promise<string | undefined>;
    job(id: string): Promise<JobInfo>;
    abortJob(id: string): Promise<void>;
    answerGate(answer: {
        gate: string;
        verdict: "approve" | "changes" | "reject";
        words?: string;
    }): Promise<GateInfo>;
    /** With no project, the whole squad. */
    pause(project?: string): Promise<void>;
    resume(project?: string): Promise<void>;
    cancel(project: string): Promise<void>;
}
export type Logger = Record<"debug" | "info" | "warn" | "error", (message: string, meta?: unknown) => void>;
export interface LogFiles {
    appName: string;
    logsDir: string;
    logFilePath: string;
    errorLogFilePath: string;
}
