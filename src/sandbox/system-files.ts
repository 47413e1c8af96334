import { namesIn } from "./paths.ts";

/** The parts of /etc that programs need and that hold no credentials. */
const ETC = `
  alternatives ld.so.cache ld.so.conf ld.so.conf.d localtime timezone os-release debian_version alpine-release
  nsswitch.conf protocols services mime.types magic fonts terminfo locale.alias perl php maven/m2.conf maven/logging
  ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates pki/ca-trust pki/java pki/tls/certs pki/tls/cert.pem
  pki/tls/openssl.cnf crypto-policies`;

const LINUX = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /sys/devices/system/cpu /opt/google/chrome";

const MACOS = `
  /usr /bin /sbin /System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Apple /Library/Developer
  /Library/Frameworks /Library/Java /Applications/Xcode.app /private/var/db/dyld /private/var/db/timezone
  /private/var/select /nix/store /etc/hosts /etc/passwd /etc/group /opt/homebrew/etc/ca-certificates
  /opt/homebrew/etc/openssl@3/cert.pem /opt/homebrew/etc/openssl@3/openssl.cnf`;

/** The system's files that a command may read. Some are missing on any one machine. */
export function systemFiles(): string[] {
  const words = (list: string) => list.trim().split(/\s+/);
  const runtimes = namesIn("/etc").filter((name) => /^(java|python)[\w.-]*$/.test(name));
  const etc = [...words(ETC), ...runtimes].map((name) => `/etc/${name}`);
  return [...words(process.platform === "darwin" ? MACOS : LINUX), ...etc];
}
