import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { connect, type Socket } from "node:net";
import { authority, type HostRule, isListed, isThisMachine, mayConnect, type Target } from "./hosts.ts";

export type Dialled = { kind: "connected"; socket: Socket } | { kind: "refused"; reason: string };

/** Connects to a target if the rules allow it. A name that is not listed is not even looked up. */
export async function dial(target: Target, rules: HostRule[], upstream?: URL): Promise<Dialled> {
  if (!isListed(rules, target)) return { kind: "refused", reason: "it is not among the sandbox's hosts" };
  const found = await lookup(target.name, { all: true }).catch((error): LookupAddress[] => {
    // Behind a proxy, often only the proxy can resolve outside names.
    if (upstream) return [];
    throw error;
  });
  const barred = found.find(({ address }) => !mayConnect(rules, address, target.port));
  if (barred) {
    return { kind: "refused", reason: `it resolves to ${barred.address}, a private address that is not listed` };
  }
  if (upstream) return { kind: "connected", socket: await tunnel(upstream, target) };
  const socket = connect({
    host: target.name,
    port: target.port,
    allowHalfOpen: true,
    autoSelectFamily: true,
    // A second look-up could give other addresses than those that were checked.
    lookup: (_name, _options, answer) => process.nextTick(answer, null, found),
  });
  // A host that never answers must not keep this process alive after the command.
  await once(socket.unref(), "connect");
  return { kind: "connected", socket };
}

/** The proxy that this machine itself uses for HTTPS to the target. */
export function upstreamFor(target: Target, env: NodeJS.ProcessEnv): URL | undefined {
  const proxy = env.https_proxy || env.HTTPS_PROXY;
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  const covers = (entry: string) =>
    entry === "*" || entry === authority(target) || `.${target.name}`.endsWith(`.${entry.replace(/^\*?\./, "")}`);
  if (!proxy || isThisMachine(target) || exempt.some(covers)) return undefined;
  return new URL(proxy.includes("://") ? proxy : `http://${proxy}`);
}

async function tunnel(proxy: URL, target: Target): Promise<Socket> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString("base64");
  const path = authority(target);
  const headers = { host: path, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) };
  const client = proxy.protocol === "https:" ? https : http;
  const request = client.request(proxy.origin, { method: "CONNECT", path, headers, agent: false }).end();
  request.on("socket", (socket) => socket.unref());
  const [response, socket, head] = (await once(request, "connect")) as [http.IncomingMessage, Socket, Buffer];
  if (response.statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy in HTTPS_PROXY answered ${response.statusCode}`);
  }
  socket.unshift(head);
  return socket;
}
