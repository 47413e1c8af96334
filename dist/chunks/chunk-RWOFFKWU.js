import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as b}from"./chunk-T2KJC2U3.js";import{execFile as se}from"node:child_process";import{existsSync as ie}from"node:fs";import{isAbsolute as ae,join as le}from"node:path";import{existsSync as _,lstatSync as J,statSync as z,unlinkSync as K,writeFileSync as Y}from"node:fs";import{join as m}from"node:path";import{spawn as H}from"node:child_process";import{once as E}from"node:events";function w(e){let n=Math.floor(e/4),o=e-n,t="",s="",a=0;return{add(i){a+=i.length;let l=n-t.length;t+=i.slice(0,l),s+=i.slice(l),s.length>2*o&&(s=s.slice(s.length-o))},text(){if(a<=e)return t+s;let i=t.slice(0,t.lastIndexOf(`
`)+1)||t,l=s.slice(s.length-o),d=l.slice(l.indexOf(`
`)+1)||l,p=`[... ${a-i.length-d.length} characters cut ...]`;return Buffer.from(`${i}${i.endsWith(`
`)?"":`
`}${p}
${d}`).toString()}}}var g=3,x=4,y=5,L=1e5,W=2**31-1,U=2e3,X=`
for fd in /dev/fd/*; do fd=\${fd##*/}; ((fd > ${y})) && eval "exec $fd>&-"; done
exec < <(command -p cat) > >(command -p cat) 2> >(command -p cat >&2)
set -m
"$@" ${g}<&- &
job=$!
set +m
exec &>/dev/null </dev/null
{ read -r -u ${g}; kill -KILL -- -$job; } &
watcher=$!
wait $job
code=$?
kill -KILL -- -$job $watcher
exit $code`;async function be(e,n,o){if(o.signal?.aborted)return{ending:{kind:"aborted"},output:"",stdout:""};let t=H("/bin/bash",["--norc","-p","-c",X,"bash",...e.argv],{cwd:n,env:e.env,detached:!0,stdio:["pipe","pipe","pipe","pipe",e.data?"pipe":"ignore",e.onMessage?"ipc":"ignore"]});await E(t,"spawn"),e.onMessage&&t.on("message",e.onMessage),T(t.stdin,o.input),T(t.stdio[x],e.data);let s,a=u=>{s??=u,t.stdio[g]?.destroy()},i=()=>a({kind:"aborted"}),l=setTimeout(a,Math.min(o.timeoutMs,W),{kind:"timed-out"});o.signal?.addEventListener("abort",i);let d=w(o.maxOutput??L),p=w(o.maxOutput??L),r=[],c=["stdout","stderr"].map(u=>{let j=t[u].setEncoding("utf8").on("data",f=>{d.add(f),u==="stdout"&&p.add(f);try{r.length===0&&o.onOutput?.(f,u)}catch(B){r.push(B),i()}});return new Promise(f=>j.on("close",f))}),[M]=await E(t,"exit");clearTimeout(l),o.signal?.removeEventListener("abort",i),t.stdio[g]?.destroy();let D=setTimeout(G,U,t);await Promise.all(c),clearTimeout(D);for(let u of t.stdio)u?.destroy();if(r.length>0)throw r[0];return{ending:s??{kind:"exited",code:M??137},output:d.text(),stdout:p.text()}}function T(e,n=""){e?.on("error",()=>{}).end(n)}function G(e){try{process.kill(-e.pid,"SIGKILL")}catch{}}var h="--unshare-all --unshare-user --cap-drop ALL --die-with-parent --as-pid-1".split(" "),q=31280,V=`
const ports = process.argv.slice(1).map(Number);
let left = ports.length;
for (const port of ports) {
  const server = require("node:net").createServer().listen(port, "127.0.0.1", () =>
    process.send(port, server, () => --left || process.exit()));
}`,A='"$@"; exit $?',Q=e=>`/usr/bin/env -i LD_LIBRARY_PATH="$LD_LIBRARY_PATH" NODE_CHANNEL_FD=${y} "$1" -e "$2" ${e.join(" ")} </dev/null || exit 125
exec ${y}>&-; shift 2; ${A}`;function I(e,n){return async o=>{let{network:t}=o,s=q;for(;t?.ports.includes(s);)s++;let a={...t&&b(s),...o.env};a.TMPDIR===o.folders.tmp&&(a.TMPDIR="/tmp");let i=[...n,"--clearenv","--hostname","sandbox","--chdir",o.dir,...Z(o),...Object.entries(a).flatMap(([d,p])=>["--setenv",d,p])],l=t?[Q([s,...t.ports]),"bash",process.execPath,V]:[A,"bash"];return{argv:[e,"--args",String(x),"/bin/bash","--norc","-p","-c",...l,...o.argv],env:{},data:i.map(d=>`${d}\0`).join(""),onMessage:t&&((d,p)=>d===s?t.gateway.serveProxy(p):t.gateway.serveRelay(p,d))}}}function Z({view:e,folders:n,dir:o}){let t=[...e.rules,...e.links].map(({path:r})=>r).filter(r=>r.startsWith("/tmp/")),s=[...new Set(t.map(r=>r.split("/",3).join("/")))];for(let r of[m(o,".git"),...s.map(c=>m(n.root,c))])J(r,{throwIfNoEntry:!1})?.isSymbolicLink()&&K(r);let i=[...s.filter(r=>!t.includes(r)).map(r=>({path:r,access:"hidden"})),...e.rules],l=m(n.root,"empty"),d=({path:r,access:c})=>c==="hidden"&&z(r,{throwIfNoEntry:!1})?.isDirectory(),p=r=>r.access==="write"?["--bind",r.path,r.path]:r.access==="read"?["--ro-bind-try",r.path,r.path]:d(r)?["--tmpfs",r.path]:_(r.path)?["--ro-bind",l,r.path]:[];return["--proc","/proc","--dev","/dev","--bind",n.tmp,"/tmp",...process.getuid?.()===0?["--remount-ro","/proc"]:[],...ee(n),...i.flatMap(p),...e.links.flatMap(({path:r,target:c})=>["--symlink",c,r]),...[...i.filter(d),{path:"/"}].flatMap(({path:r})=>["--remount-ro",r])]}function ee({root:e,home:n}){let[o,t]=[process.getuid?.(),process.getgid?.()],s=o===0?"root":"forgeline",a={passwd:`${s}:x:${o}:${t}::${n}:/bin/bash
`,group:`${s}:x:${t}:
`,hosts:`127.0.0.1 localhost sandbox
::1 ip6-localhost
`};for(let[i,l]of Object.entries({...a,empty:""}))_(m(e,i))||Y(m(e,i),l);return Object.keys(a).flatMap(i=>["--ro-bind",m(e,i),`/etc/${i}`])}import{once as te}from"node:events";import{createServer as ne}from"node:net";async function v(){let e=ne().listen(0,"127.0.0.1");return await te(e,"listening"),{server:e,port:e.address().port}}async function Se(){let{server:e,port:n}=await v();return e.close(),n}var $="/usr/bin/sandbox-exec",oe=`(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.boottime" "kern.hostname" "kern.maxfilesperproc" "kern.maxproc" "kern.ngroups"
    "kern.secure_kernel" "kern.usrstack64" "kern.version" "sysctl.proc_cputype" "sysctl.proc_translated" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger" "com.apple.logd"
  "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))`,O=async({argv:e,env:n,view:o,folders:t,network:s})=>{let a=[Number(n.PORT),...s?.ports??[]].filter(Number.isInteger),i={};if(s){let{server:r,port:c}=await v();s.gateway.serveProxy(r),a.push(s.listsLocalhost?"*":c),i=b(c)}let l=[...o.rules,{path:t.tmp,access:"write"}],d=[oe,...l.flatMap(({access:r},c)=>re(r,`(param "P${c}")`)),...a.map(r=>`(allow network-outbound (remote ip "localhost:${r}"))`)],p=l.flatMap(({path:r},c)=>["-D",`P${c}=${r}`]);return{argv:[$,"-p",d.join(`
`),...p,"--",...e],env:{...i,...n}}};function re(e,n){switch(e){case"hidden":return[`(deny file-read* file-write* file-map-executable (subpath ${n}))`];case"read":return[`(allow file-read* file-map-executable (subpath ${n}))`,`(deny file-write* (subpath ${n}))`];case"write":return[`(allow file-read* file-write* file-map-executable (subpath ${n}))`,`(allow network-bind network-inbound network-outbound (subpath ${n}))`,`(deny file-write-unlink (literal ${n}))`]}}var R=["sysctl","-w","kernel.apparmor_restrict_unprivileged_userns=0"],F=["env","DEBIAN_FRONTEND=noninteractive","apt-get","-qy","-o","DPkg::Lock::Timeout=120"],N=[...F,"install","--no-install-recommends","bubblewrap"],de="To run commands with no protection instead, set `sandbox: none` in forgeline.yml.",ce=18e4;async function k(e){if(process.platform==="darwin"){let t=await P(e,[$,"-p","(version 1)(allow default)","/usr/bin/true"]);return t?S(`sandbox-exec does not start (${t}). Run Forgeline outside any other sandbox.`):{kind:"ready",confine:O}}if(process.platform!=="linux")return{kind:"missing",remedy:"Commands run on Linux and macOS. On Windows, run Forgeline in WSL 2."};let n=C(e);if(!n)return S("bubblewrap is not installed. Install it, for example with `sudo apt-get install bubblewrap`.");let o;for(let t of[[...h,"--disable-userns"],h])if(o=await P(e,[n,...t,..."--ro-bind / / --proc /proc --dev /dev /bin/sh -c :".split(" ")]),!o)return{kind:"ready",confine:I(n,t)};return S(`bubblewrap does not start (${o}). It needs user namespaces: on Ubuntu, run \`sudo ${R.join(" ")}\`; in a container, allow them in its security options.`)}async function Re(e){let n=await k(e);if(n.kind==="ready"||process.platform!=="linux")return n;let o=s=>P(e,["sudo","-n",...s]),t;return C(e)||(t=await o(N),t&&(t=await o([...F,"update"]).then(()=>o(N))),n=await k(e)),n.kind==="missing"&&!t&&(t=await o(R),n=await k(e)),n.kind==="ready"||!t?n:{kind:"missing",remedy:`Setting it up with sudo failed (${t}). ${n.remedy}`}}function S(e){return{kind:"missing",remedy:`${e} ${de}`}}function C(e){return(e.PATH??"/usr/bin").split(":").filter(o=>ae(o)&&!o.includes("node_modules")).map(o=>le(o,"bwrap")).find(ie)}function P(e,[n="",...o]){return new Promise(t=>{se(n,o,{env:{PATH:e.PATH},timeout:ce},(s,a,i)=>t(s?i.trim().split(`
`).at(-1)||`${n}: ${s.code??s.signal}`:void 0))})}export{be as a,Se as b,k as c,Re as d};
