import { expect, onTestFinished, test } from "vitest";
import { Gateway } from "../../src/sandbox/gateway.ts";
import { seatbelt } from "../../src/sandbox/seatbelt.ts";

// These check the call to sandbox-exec, and not what macOS makes of it.

const dir = '/Users/alice/a") (allow default';
const command = {
  argv: ["make", "test"],
  env: { PORT: "50000" },
  dir,
  folders: { tmp: "/private/tmp/own" },
  view: {
    rules: [
      { path: "/usr", access: "read" },
      { path: "/usr/src/checkout", access: "hidden" },
      { path: dir, access: "write" },
    ],
  },
};
const ports = (profile) => [...profile.matchAll(/network-outbound \(remote ip "localhost:(.+?)"/g)].map(([, p]) => p);

test("the profile denies by default, keeps the rules' order and holds no path", async () => {
  const { argv } = await seatbelt(command);
  const [program, , profile, ...rest] = argv;
  expect(program).toBe("/usr/bin/sandbox-exec");
  expect(profile).toMatch(/^\(version 1\)\n\(deny default\)/);
  expect(profile).toMatch(/allow file-read.*"P0"[\s\S]*deny file-read.*"P1"[\s\S]*allow file-read\* file-write.*"P2"/);
  expect(profile).not.toContain("alice");
  expect(profile.split("(").length).toBe(profile.split(")").length);
  const parameters = ["P0=/usr", "P1=/usr/src/checkout", `P2=${dir}`, "P3=/private/tmp/own"];
  expect(rest).toEqual([...parameters.flatMap((parameter) => ["-D", parameter]), "--", "make", "test"]);
  expect(ports(profile)).toEqual(["50000"]);
});

test("the profile opens only PORT, the given ports and the proxy, unless localhost is listed", async () => {
  const gateway = new Gateway([], {});
  onTestFinished(() => gateway.close());
  const launch = (listsLocalhost) => seatbelt({ ...command, network: { gateway, ports: [4000], listsLocalhost } });
  const { argv, env } = await launch(false);
  expect(ports(argv[2])).toEqual(["50000", "4000", new URL(env.HTTPS_PROXY).port]);
  expect(ports((await launch(true)).argv[2])).toContain("*");
});
