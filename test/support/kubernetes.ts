import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { eventually } from "./eventually.ts";
import { scratch, writeFiles } from "./scratch.ts";
import { sparePorts } from "./spare-ports.ts";
import { needTool } from "./tools.ts";

const TOKEN = "dummy-cluster-token";

/** A real kube-apiserver and etcd, on loopback alone. There is no node, so no pod ever starts. */
export async function startKubernetes(context) {
  const [etcd, apiserver] = ["etcd", "kube-apiserver"].map((name) => needTool(context, name));
  const dir = scratch();
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFiles(dir, {
    "tokens.csv": `${TOKEN},admin,admin,system:masters\n`,
    "accounts.key": privateKey.export({ type: "sec1", format: "pem" }),
  });
  const [clients, peers, port] = await sparePorts(3);
  let log = "";

  function start(program: string, flags: object) {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program, args, { cwd: dir, env: {}, stdio: ["ignore", "ignore", "pipe"] });
    const closed = once(child, "close");
    child.stderr.on("data", (chunk) => (log = `${log}${chunk}`.slice(-3000)));
    onTestFinished(async () => void (child.kill("SIGKILL") && (await closed)));
  }

  const [store, peer] = [clients, peers].map((port) => `http://127.0.0.1:${port}`);
  start(etcd, {
    "listen-client-urls": store,
    "advertise-client-urls": store,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
  });
  start(apiserver, {
    "etcd-servers": store,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "endpoint-reconciler-type": "none",
    "secure-port": port,
    "cert-dir": dir,
    "token-auth-file": "tokens.csv",
    "service-cluster-ip-range": "10.0.0.0/24",
    "service-account-issuer": `https://127.0.0.1:${port}`,
    "service-account-key-file": "accounts.key",
    "service-account-signing-key-file": "accounts.key",
  });

  /** With a body, which is YAML as `kubectl` would read it, it creates something. */
  async function send(path: string, body?: string) {
    const sent = request(`https://127.0.0.1:${port}${path}${body ? "?fieldValidation=Strict" : ""}`, {
      method: body ? "POST" : "GET",
      ca: readFileSync(join(dir, "apiserver.crt")),
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/yaml" },
    });
    const [response] = await once(sent.end(body), "response");
    return { status: response.statusCode, warning: response.headers.warning, body: await text(response) };
  }

  await eventually(async () => expect((await send("/readyz")).status, log).toBe(200), 200);
  return send;
}
