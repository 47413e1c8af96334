import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{b as w,e as $}from"./chunk-JOW3JZJT.js";import{$ as i}from"./chunk-MNCKN5EQ.js";import{spawnSync as R}from"node:child_process";function f(t,e,n=""){let o={...process.env,GIT_TERMINAL_PROMPT:"0"},r=R("git",["-C",t,...e],{input:n,env:o,encoding:"utf8",timeout:15e3});if(!r.pid)throw new i("Could not start git. Install it, then run init again.");return{ok:r.status===0,output:r.stdout,error:r.stderr.trim()}}var j=".github/workflows/forgeline-state.yml";function X(t,e,n){let o=`refs/heads/${e}`,r=c=>f(t,["show-ref","--verify","--quiet",c]).ok;if(r(`refs/remotes/origin/${e}`)||f(t,["ls-remote","--exit-code","origin",o]).ok)return"origin";if(r(o))return"local";let d=`# Forgeline's state

This branch holds Forgeline's projects, reports, gates and jobs, under \`${n}/\`. The bots and \`forgeline.yml\`
are on the default branch.

You may edit these files and push. Do not merge this branch, rewrite its history or protect it from pushes.
`,g=c=>`data ${Buffer.byteLength(c)}
${c}
`,O=[`commit ${o}
committer Forgeline <forgeline@localhost> now
${g(`Start Forgeline's state branch
`)}`,`M 100644 inline README.md
${g(d)}`,`M 100644 inline ${j}
${g($(e))}`],{ok:v,error:I}=f(t,["fast-import","--quiet","--date-format=now"],O.join(""));if(!v)throw new i(`Could not create the branch "${e}". Fix this, then run init again:
${I}`);return"local"}import{isUtf8 as L}from"node:buffer";import{existsSync as B,lstatSync as E,readFileSync as T,realpathSync as k,rmSync as P,statSync as U,writeFileSync as b}from"node:fs";import{join as a,relative as q}from"node:path";import{existsSync as S,readFileSync as F}from"node:fs";import{basename as _,dirname as M,join as A,posix as C}from"node:path";var y=".github/actions/forgeline",p={kind:"local",uses:`./${y}`,checkout:y},x=/^\w[\w-]*\/[\w.-]+(\/[\w./-]+)?@[\w./+-]+$/,G=/^git\+(?:ssh|https):\/\/(?:[^@/]+@)?github\.com[/:]([\w-]+\/[\w.-]+?)(?:\.git)?#([0-9a-f]{40})$/;function rt(t,e,n){if(n==="copy")return p;if(n!==void 0&&!x.test(n))throw new i(`${JSON.stringify(n)} is not an Action's address. Give --action owner/repository@commit, or --action copy to keep the Action in this repository.`);let o=n??W(t)??D(e);return o==="./"?{kind:"local",uses:o,checkout:"dist"}:o!==void 0&&x.test(o)?{kind:"address",uses:o}:p}var it=t=>t.uses===p.uses;function u({kind:t,uses:e}){if(t==="local")return`node ${C.join(e,"dist/cli.js")}`;let[,n,o,r]=/^([^/]+\/[^/@]+)(?:\/(.+))?@(.+)$/.exec(e)??[];return`npx --yes github:${n}#${r}${o?`::path:${o}`:""}`}function W(t){let e=A(t,w);return S(e)?/- id: forgeline\s+uses: ["']?([^\s"']+)/.exec(F(e,"utf8"))?.[1]:void 0}function D(t){let e=A(M(t),".package-lock.json");if(!S(e))return;let{packages:n}=JSON.parse(F(e,"utf8")),o=G.exec(n?.[`node_modules/${_(t)}`]?.resolved??"");return o?`${o[1]}@${o[2]}`:void 0}var s="AGENTS.md",[m,N]=["<!-- forgeline:start -->","<!-- forgeline:end -->"],l=new RegExp(`${m}(?:(?!${m})[^])*?${N}(?:\\r?\\n)?`);function at(t){return`${m}

## Forgeline

This repository uses Forgeline. To drive it, run these from the root. A bot that Forgeline itself runs needs none.

\`\`\`sh
${u(t)} skill list  # the guides and skills
${u(t)} skill load step-mode  # read it before you walk a workflow
${u(t)} shapes  # every bot, workflow, tool and project, with its file
\`\`\`

${N}
`}function J(t){let e=a(t,s);if(!E(e,{throwIfNoEntry:!1}))return s;if(!U(e,{throwIfNoEntry:!1})?.isFile()||!L(T(e)))return;let n=q(k(t),k(e));return n!==s&&(n.startsWith("..")||!/\.md$/i.test(n))?void 0:n}function dt(t){return J(t)&&l.exec(h(t))?.[0]}function gt(t,e){let n=h(t),o=/\r?\n/.exec(n)?.[0]??`
`,r=e.replaceAll(`
`,o),d=n===""?"":n.endsWith(`
`)?o:o+o;b(a(t,s),l.test(n)?n.replace(l,()=>r):n+d+r)}function pt(t){let e=a(t,s),n=h(t).replace(new RegExp(`(?:(?<=\\n)\\r?\\n)?${l.source}`),"");n===""&&E(e).isFile()?P(e):b(e,n)}function h(t){let e=a(t,s);return B(e)?T(e,"utf8"):""}export{f as a,j as b,X as c,y as d,rt as e,it as f,u as g,D as h,s as i,at as j,J as k,dt as l,gt as m,pt as n};
