import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dial, upstreamFor } from "../../src/sandbox/dial.ts";
import { hostRules, isListed, mayConnect } from "../../src/sandbox/hosts.ts";
import { writeFiles } from "../support/scratch.ts";
import { needsSandbox } from "./needs-sandbox.ts";
import { newWorld, SECRET, serve } from "./world.ts";

const VIA_PROXY = "curl -sS --noproxy ''";

describe("a sandboxed command", () => {
  needsSandbox("curl");

  test("reaches no port, socket or abstract socket of the machine", async () => {
    const world = newWorld();
    const [socket, abstract] = [join(world.root, "agent.sock"), `forgeline-test-${process.pid}`];
    const [{ port }] = await Promise.all([serve(), serve(undefined, socket), serve(undefined, `\0${abstract}`)]);
    const get = (socketPath) =>
      `node -e 'http.get({ socketPath: ${JSON.stringify(socketPath)} }, (r) => r.pipe(process.stdout))'`;
    const line = `curl -s 127.0.0.1:${port}; ${get(socket)}; ${get(`\0${abstract}`)}`;
    expect(await (await world.isolated()).out(line)).toBe("");
    expect(await (await world.isolated()).out(`${line}; echo ran`, { hosts: ["127.0.0.1:1"] })).toBe("ran");
    expect(await (await world.none()).out(line)).toBe("hellohellohello");
  });

  test.each(["", "--proxytunnel"])("reaches a listed host and no other through the proxy %s", async (flag) => {
    const [listed, other] = await Promise.all([serve(), serve()]);
    const box = await newWorld().isolated({ hosts: [`localhost:${listed.port}`] });
    const line = `${VIA_PROXY} -f ${flag} localhost:${listed.port} localhost:${other.port}`;
    const blockedHosts = [`localhost:${other.port}`];
    expect(await box.run(line)).toMatchObject({ stdout: "hello", blockedHosts });
    expect(await box.run(line, { hosts: blockedHosts })).toMatchObject({ stdout: "hellohello", blockedHosts: [] });
    expect(await box.run(line)).toMatchObject({ stdout: "hello", blockedHosts });
  });

  test.each(["--noproxy '*'", "--noproxy ''", "--noproxy '' -p"])("moves large bodies whole with %s", async (flags) => {
    const { port } = await serve(async (request, response) => response.end(Buffer.concat(await request.toArray())));
    const box = await newWorld().isolated({ hosts: [`127.0.0.1:${port}`] });
    const line = `head -c 8000000 /dev/urandom > a; curl -sS ${flags} --data-binary @a 127.0.0.1:${port} | cmp - a`;
    expect(await box.run(line)).toMatchObject({ ending: { code: 0 }, output: "" });
  });

  test("reaches the loopback ports that it is given, at the same address", async () => {
    const [given, other] = await Promise.all([serve(), serve()]);
    const line = `curl -s 127.0.0.1:${given.port} 127.0.0.1:${other.port}`;
    const box = await newWorld().isolated();
    expect(await box.out(line, { loopback: [given.port] })).toBe("hello");
    expect(await box.out(line, { loopback: [given.port, other.port] })).toBe("hellohello");
  });

  test("inherits nothing from the channel that sets its network up", async () => {
    const box = await newWorld().isolated({ hosts: ["localhost"] });
    const { output } = await box.run("node -p 'typeof process.send'; ls /proc/1/fd | xargs");
    expect(output).toBe("undefined\n0 1 2\n");
  });

  test("hears why a listed host does not answer, and a bad request harms nothing", async () => {
    const [gone, up] = await Promise.all([serve(), serve()]);
    gone.server.close();
    const box = await newWorld().isolated({ hosts: [`127.0.0.1:${gone.port}`, `127.0.0.1:${up.port}`] });
    const { stdout, blockedHosts } = await box.run(`
      for bad in 'nonsense' 'CONNECT *:x HTTP/1.0' 'GET / HTTP/1.0' 'GET http://%zz@127.0.0.1:${up.port}/ HTTP/1.0'; do
        exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}; printf '%s\\r\\n\\r\\n' "$bad" >&3; head -1 <&3
      done
      curl -s 127.0.0.1:${gone.port}; ${VIA_PROXY} 127.0.0.1:${gone.port} 127.0.0.1:${up.port}`);
    expect(stdout).toMatch(/^(HTTP\/1.1 400 .*\r\n){3}The sandbox cannot reach .*ECONNREFUSED.*\nhello$/);
    expect(blockedHosts).toEqual([]);
  });

  test("shares no port with a parallel one", async () => {
    const world = newWorld();
    const listen = (me, other) => `node -e '
      net.createServer().listen(8080, "127.0.0.1", () => fs.writeFileSync("${me}", ""));
      setInterval(() => fs.existsSync("${other}") && fs.existsSync("${me}") && process.exit(), 10)'`;
    const box = await world.isolated();
    const results = await Promise.all([box.run(listen("a", "b")), box.run(listen("b", "a"))]);
    expect(results.map(({ ending }) => ending.code)).toEqual([0, 0]);
  });

  test("keeps the machine's own certificates, and never sees its proxy's login", async () => {
    const world = newWorld();
    writeFiles(world.home, { "certs/ca.pem": "certificate", "certs/ca.key": SECRET });
    world.env.SSL_CERT_FILE = join(world.home, "certs/ca.pem");
    world.env.HTTPS_PROXY = `http://alice:${SECRET}@127.0.0.1:1`;
    const text = await (await world.isolated()).out("cat $(dirname $SSL_CERT_FILE)/*; env", { hosts: ["localhost"] });
    expect(text).toMatch(/^certificate/);
    expect(text).not.toContain(SECRET);
  });
});

describe("the list of hosts", () => {
  test.each([
    ["example.com", "example.com", 443, true],
    ["Example.COM.", "example.com", 80, true],
    ["example.com", "example.com", 22, false],
    ["example.com", "a.example.com", 443, false],
    ["example.com:8443", "example.com", 8443, true],
    ["example.com:8443", "example.com", 443, false],
    ["*.example.com", "a.b.example.com", 443, true],
    ["*.example.com", "example.com", 443, false],
    ["*.example.com", "badexample.com", 443, false],
    ["[::1]:80", "::1", 80, true],
  ])("%s for %s:%i is %s", (entry, name, port, expected) => {
    expect(isListed(hostRules([entry]), { name, port })).toBe(expected);
  });

  test.each(["", "*", "https://example.com", "example.com/path", "a@b", "a:0", "a:99999"])("refuses %j", (entry) => {
    expect(() => hostRules([entry])).toThrow("Write it as example.com");
  });

  test.each(
    "127.0.0.1 ::1 ::ffff:127.0.0.1 0.0.0.0 :: 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 fd00::1 fe80::1".split(" "),
  )("does not let a listed name lead to %s", (address) => {
    expect(mayConnect(hostRules(["example.com"]), address, 443)).toBe(false);
  });

  test("lets a name lead to a public address, or to a private one that is listed too", () => {
    const rules = hostRules(["10.1.2.3", "localhost:8080"]);
    const allowed = (address, port) => mayConnect(rules, address, port);
    expect([allowed("203.0.113.7", 443), allowed("2001:db8::1", 443)]).toEqual([true, true]);
    expect([allowed("10.1.2.3", 443), allowed("10.1.2.4", 443), allowed("10.1.2.3", 22)]).toEqual([true, false, false]);
    expect([allowed("127.0.0.1", 8080), allowed("127.0.0.1", 443)]).toEqual([true, false]);
  });

  test("is checked against the address that a name resolves to", async () => {
    const { port } = await serve();
    // The resolver itself reads this name as 127.0.0.1, so no name server is asked.
    const target = { name: "127.1", port };
    expect(await dial(target, [target])).toEqual({ kind: "refused", reason: expect.stringContaining("127.0.0.1") });
    const { kind, socket } = await dial(target, [target, ...hostRules([`localhost:${port}`])]);
    socket.destroy();
    expect(kind).toBe("connected");
  });
});

describe("the machine's own proxy", () => {
  test("carries a tunnel, with its login", async () => {
    const [origin, proxy] = await Promise.all([serve(), serve()]);
    const seen = [];
    proxy.server.on("connect", (request, client) => {
      seen.push(request.url, atob(request.headers["proxy-authorization"].slice(6)));
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(connect(origin.port, "127.0.0.1")).pipe(client);
    });
    const target = { name: "127.0.0.1", port: origin.port };
    const { socket } = await dial(target, [target], new URL(`http://alice:p%40ss@127.0.0.1:${proxy.port}`));
    socket.write("GET / HTTP/1.0\r\n\r\n");
    expect((await socket.toArray()).join("")).toMatch(/hello$/);
    expect(seen).toEqual([`127.0.0.1:${origin.port}`, "alice:p@ss"]);
  });

  test("is skipped for this machine and for NO_PROXY", () => {
    const env = { HTTPS_PROXY: "proxy.example:3128", NO_PROXY: "a.example, .b.example" };
    const names = ["localhost", "a.example", "x.b.example", "aa.example"];
    const used = names.map((name) => upstreamFor({ name, port: 443 }, env)?.host);
    expect(used).toEqual([undefined, undefined, undefined, "proxy.example:3128"]);
  });
});
