var y=Object.defineProperty;var J=Object.getOwnPropertyDescriptor;var L=Object.getOwnPropertyNames;var P=Object.prototype.hasOwnProperty;var W=(e,t)=>{for(var r in t)y(e,r,{get:t[r],enumerable:!0})},B=(e,t,r,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let i of L(t))!P.call(e,i)&&i!==r&&y(e,i,{get:()=>t[i],enumerable:!(o=J(t,i))||o.enumerable});return e};var U=e=>B(y({},"__esModule",{value:!0}),e);var z={};W(z,{a:()=>c,b:()=>x,c:()=>A,d:()=>p,e:()=>I,f:()=>M,g:()=>f,h:()=>S,i:()=>a,j:()=>R,k:()=>F,l:()=>C,m:()=>G,n:()=>O});module.exports=U(z);var g=require("./chunk-6NFBR5TX.js"),m=require("./chunk-UD3JR67U.js"),T=require("node:child_process"),N=require("node:buffer"),s=require("node:fs"),l=require("node:path"),u=require("node:fs"),n=require("node:path");function c(e,t,r=""){let o={...process.env,GIT_TERMINAL_PROMPT:"0"},i=(0,T.spawnSync)("git",["-C",e,...t],{input:r,env:o,encoding:"utf8",timeout:15e3});if(!i.pid)throw new m.na("Could not start git. Install it, then run init again.");return{ok:i.status===0,output:i.stdout,error:i.stderr.trim()}}var x=".github/workflows/forgeline-state.yml";function A(e,t,r){let o=`refs/heads/${t}`,i=d=>c(e,["show-ref","--verify","--quiet",d]).ok;if(i(`refs/remotes/origin/${t}`)||c(e,["ls-remote","--exit-code","origin",o]).ok)return"origin";if(i(o))return"local";let $=`# Forgeline's state

This branch holds Forgeline's projects, reports, gates and jobs, under \`${r}/\`. The bots and \`forgeline.yml\`
are on the default branch.

You may edit these files and push. Do not merge this branch, rewrite its history or protect it from pushes.
`,w=d=>`data ${Buffer.byteLength(d)}
${d}
`,_=[`commit ${o}
committer Forgeline <forgeline@localhost> now
${w(`Start Forgeline's state branch
`)}`,`M 100644 inline README.md
${w($)}`,`M 100644 inline ${x}
${w((0,g.e)(t))}`],{ok:q,error:D}=c(e,["fast-import","--quiet","--date-format=now"],_.join(""));if(!q)throw new m.na(`Could not create the branch "${t}". Fix this, then run init again:
${D}`);return"local"}var p=".github/actions/forgeline",k={kind:"local",uses:`./${p}`,checkout:p},j=/^\w[\w-]*\/[\w.-]+(\/[\w./-]+)?@[\w./+-]+$/,X=/^git\+(?:ssh|https):\/\/(?:[^@/]+@)?github\.com[/:]([\w-]+\/[\w.-]+?)(?:\.git)?#([0-9a-f]{40})$/;function I(e,t,r){if(r==="copy")return k;if(r!==void 0&&!j.test(r))throw new m.na(`${JSON.stringify(r)} is not an Action's address. Give --action owner/repository@commit, or --action copy to keep the Action in this repository.`);let o=r??Y(e)??S(t);return o==="./"?{kind:"local",uses:o,checkout:"dist"}:o!==void 0&&j.test(o)?{kind:"address",uses:o}:k}var M=e=>e.uses===k.uses;function f({kind:e,uses:t}){if(e==="local")return`node ${n.posix.join(t,"dist/cli.js")}`;let[,r,o,i]=/^([^/]+\/[^/@]+)(?:\/(.+))?@(.+)$/.exec(t)??[];return`npx --yes github:${r}#${i}${o?`::path:${o}`:""}`}function Y(e){let t=(0,n.join)(e,g.b);return(0,u.existsSync)(t)?/- id: forgeline\s+uses: ["']?([^\s"']+)/.exec((0,u.readFileSync)(t,"utf8"))?.[1]:void 0}function S(e){let t=(0,n.join)((0,n.dirname)(e),".package-lock.json");if(!(0,u.existsSync)(t))return;let{packages:r}=JSON.parse((0,u.readFileSync)(t,"utf8")),o=X.exec(r?.[`node_modules/${(0,n.basename)(e)}`]?.resolved??"");return o?`${o[1]}@${o[2]}`:void 0}var a="AGENTS.md",[b,E]=["<!-- forgeline:start -->","<!-- forgeline:end -->"],h=new RegExp(`${b}(?:(?!${b})[^])*?${E}(?:\\r?\\n)?`);function R(e){return`${b}

## Forgeline

This repository uses Forgeline. To drive it, run these from the root. A bot that Forgeline itself runs needs none.

\`\`\`sh
${f(e)} skill list  # the guides and skills
${f(e)} skill load step-mode  # read it before you walk a workflow
${f(e)} shapes  # every bot, workflow, tool and project, with its file
\`\`\`

${E}
`}function F(e){let t=(0,l.join)(e,a);if(!(0,s.lstatSync)(t,{throwIfNoEntry:!1}))return a;if(!(0,s.statSync)(t,{throwIfNoEntry:!1})?.isFile()||!(0,N.isUtf8)((0,s.readFileSync)(t)))return;let r=(0,l.relative)((0,s.realpathSync)(e),(0,s.realpathSync)(t));return r!==a&&(r.startsWith("..")||!/\.md$/i.test(r))?void 0:r}function C(e){return F(e)&&h.exec(v(e))?.[0]}function G(e,t){let r=v(e),o=/\r?\n/.exec(r)?.[0]??`
`,i=t.replaceAll(`
`,o),$=r===""?"":r.endsWith(`
`)?o:o+o;(0,s.writeFileSync)((0,l.join)(e,a),h.test(r)?r.replace(h,()=>i):r+$+i)}function O(e){let t=(0,l.join)(e,a),r=v(e).replace(new RegExp(`(?:(?<=\\n)\\r?\\n)?${h.source}`),"");r===""&&(0,s.lstatSync)(t).isFile()?(0,s.rmSync)(t):(0,s.writeFileSync)(t,r)}function v(e){let t=(0,l.join)(e,a);return(0,s.existsSync)(t)?(0,s.readFileSync)(t,"utf8"):""}0&&(module.exports={a,b,c,d,e,f,g,h,i,j,k,l,m,n});
