import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { messageOf } from "../core/failure.ts";
import { dial, upstreamFor } from "./dial.ts";
import { entryFor, type HostRule, parseHost, type Target } from "./hosts.ts";

const MAX_BLOCKED = 20;
const MAX_CONNECTIONS = 512;

type Refusal = { status: number; text: string };
const MALFORMED: Refusal = { status: 400, text: "The sandbox's proxy takes CONNECT host:port, or an http:// URL.\n" };

/** One command's only way out: an HTTP proxy to the listed hosts, and relays to ports of this machine. */
export class Gateway {
  readonly blocked = new Set<string>();
  readonly #rules: HostRule[];
  readonly #env: NodeJS.ProcessEnv;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();
  #closed = false;

  constructor(rules: HostRule[], env: NodeJS.ProcessEnv) {
    this.#rules = rules;
    this.#env = env;
  }

  serveProxy(listener: Server): void {
    const proxy = createServer((incoming, response) =>
      this.#forward(incoming, response).catch(() => response.destroy()),
    );
    proxy.on("connect", (incoming, client, head) => this.#tunnel(incoming, client as Socket, head));
    this.#accept(listener, (client) => proxy.emit("connection", client));
  }

  serveRelay(listener: Server, port: number): void {
    this.#accept(listener, (client) =>
      join(client, this.#own(connect({ host: "127.0.0.1", port, allowHalfOpen: true }))),
    );
  }

  close(): void {
    this.#closed = true;
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #accept(listener: Server, serve: (client: Socket) => void): void {
    listener.maxConnections = MAX_CONNECTIONS;
    listener.on("error", () => {}).on("connection", (client) => serve(this.#own(client)));
    this.#servers.push(listener);
    if (this.#closed) listener.close();
  }

  #own(socket: Socket): Socket {
    socket.allowHalfOpen = true;
    this.#sockets.add(socket);
    socket.setNoDelay().on("error", () => {});
    socket.on("close", () => this.#sockets.delete(socket));
    return this.#closed ? socket.destroy() : socket;
  }

  async #reach(target: Target, via: "direct" | "upstream"): Promise<Socket | Refusal> {
    try {
      const dialled = await dial(target, this.#rules, via === "upstream" ? upstreamFor(target, this.#env) : undefined);
      if (dialled.kind === "connected") return this.#own(dialled.socket);
      if (this.blocked.size < MAX_BLOCKED) this.blocked.add(entryFor(target));
      return { status: 403, text: `The sandbox blocks ${entryFor(target)}: ${dialled.reason}.\n` };
    } catch (error) {
      return { status: 502, text: `The sandbox cannot reach ${entryFor(target)}: ${messageOf(error)}\n` };
    }
  }

  async #tunnel(incoming: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const target = targetOf(incoming.url ?? "", 443);
    const server = target ? await this.#reach(target, "upstream") : MALFORMED;
    if ("status" in server) {
      client
        .resume()
        .end(`HTTP/1.1 ${server.status} Refused by the sandbox\r\nConnection: close\r\n\r\n${server.text}`);
      return;
    }
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    server.write(head);
    join(client, server);
  }

  async #forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.canParse(incoming.url ?? "") ? new URL(incoming.url ?? "") : undefined;
    const target = url?.protocol === "http:" ? targetOf(url.host, 80) : undefined;
    const server = target ? await this.#reach(target, "direct") : MALFORMED;
    if ("status" in server) return void response.writeHead(server.status).end(server.text);
    const { "proxy-connection": _hop, "proxy-authorization": _login, ...headers } = incoming.headers;
    const outgoing = request(url as URL, {
      method: incoming.method,
      headers: { ...headers, host: url?.host, connection: "close" },
      createConnection: () => server,
    });
    outgoing.on("error", () => response.destroy());
    response.on("close", () => server.destroy());
    const [answer] = (await once(incoming.pipe(outgoing), "response")) as [IncomingMessage];
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
  }
}

function targetOf(host: string, defaultPort: number): Target | undefined {
  const parsed = parseHost(host);
  return parsed && !parsed.name.startsWith("*") ? { port: defaultPort, ...parsed } : undefined;
}

function join(one: Socket, other: Socket): void {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}
