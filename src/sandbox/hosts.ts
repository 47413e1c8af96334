import { BlockList, isIP } from "node:net";
import { Failure } from "../core/failure.ts";

/** A name or an address, as URLs normalise it but with no brackets. A rule's may start with `*.`. */
export interface HostRule {
  name: string;
  port?: number;
}

export interface Target {
  name: string;
  port: number;
}

const WEB_PORTS = [80, 443];
const HOST = /^(\*\.)?([\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;

export function parseHost(text: string): HostRule | undefined {
  const [, wildcard = "", host, digits] = HOST.exec(text) ?? [];
  if (!host || host.length > 254 || !URL.canParse(`http://${host}`)) return undefined;
  const name = wildcard + new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.$/g, "");
  if (digits === undefined) return { name };
  const port = Number(digits);
  return port > 0 && port < 65536 ? { name, port } : undefined;
}

export function hostRules(hosts: string[]): HostRule[] {
  return hosts.map((host) => {
    const rule = parseHost(host);
    if (rule) return rule;
    throw new Failure(
      `The sandbox cannot allow ${JSON.stringify(host)}, which is not a host. ` +
        "Write it as example.com, *.example.com or example.com:8443.",
    );
  });
}

export function authority({ name, port }: HostRule): string {
  return (isIP(name) === 6 ? `[${name}]` : name) + (port === undefined ? "" : `:${port}`);
}

/** The entry in `hosts` that would allow the target. */
export function entryFor(target: Target): string {
  return authority(WEB_PORTS.includes(target.port) ? { name: target.name } : target);
}

export function isListed(rules: HostRule[], target: Target): boolean {
  return rules.some(
    ({ name, port }) =>
      (port === undefined ? WEB_PORTS.includes(target.port) : port === target.port) &&
      (name.startsWith("*.") ? target.name.endsWith(name.slice(1)) : name === target.name),
  );
}

export function isThisMachine({ name }: HostRule): boolean {
  return name === "localhost" || name === "127.0.0.1";
}

const LOOPBACK = ranges("127.0.0.0/8 ::1/128");
const NOT_PUBLIC = ranges(
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 " +
    // 168.63.129.16 looks public, but is how a machine on Azure talks to its host.
    "168.63.129.16/32 198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8",
);

/** Whoever controls a listed name's DNS must not gain a way into this machine or its network. */
export function mayConnect(rules: HostRule[], address: string, port: number): boolean {
  if (!NOT_PUBLIC(address) || isListed(rules, { name: address, port })) return true;
  return LOOPBACK(address) && isListed(rules, { name: "localhost", port });
}

function ranges(list: string): (address: string) => boolean {
  const family = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const blocks = new BlockList();
  for (const range of list.split(" ")) {
    const [address = "", bits] = range.split("/");
    blocks.addSubnet(address, Number(bits), family(address));
  }
  return (address) => blocks.check(address, family(address));
}
