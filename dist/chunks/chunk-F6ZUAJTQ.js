import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as w,b as T,c as A,d as p}from"./chunk-MXJFPOOC.js";import{a as g,b as F,c as k}from"./chunk-FDCLF2LS.js";import{d as M}from"./chunk-PXUJX6VA.js";import{E as x,H as O,R as y,a as G,v as P}from"./chunk-WSDRMU2S.js";function j(e,{snapshot:t,defaultBranch:r}){return e.kind==="work"?r:t.branch}async function R(e,t){let{forge:r,snapshot:n}=t;if(!e.offer)return;let a=n.state.projects.get(e.project??"")?.progress.threads??[],o=await r.pullsFrom(e.offer.branch,j(e.offer,t));for(let i of o.slice(0,5)){let s=await r.pull(i);if(s.head.isFork)continue;if(s.state==="open"||(s.head.commit===e.offer.head||Date.parse(s.createdAt)>=Date.parse(e.created))&&(s.state==="merged"||!a.includes(i)))return s}}var v=6e4,C={model:"pause all work","day-budget":"wait for tomorrow",question:"stop the job",todo:"leave it blocked",spawn:"leave it"};function _(e){let{gate:t,project:r,byHand:n}=e,a=r?`${t.title}: ${r.title}`:`Forgeline: ${t.title}`,o=T(x(r&&t.offer?.kind==="work"&&!n?r.title:a,110)),i=r?` for ${p(r.id)}`:"",s=[`${F("gate",t.marker)}
### ${w(t.title)}${i}`,w(t.summary.slice(0,8e3)),r&&t.offer?.kind==="work"&&N(r,t.offer,e),r&&`**Cost so far:** ${P(r.progress.cost)}`,n?U(n):V(t),t.offer?.kind==="work"&&B(t.offer,e)].filter(Boolean),c=`<sub>Gate ${p(t.id)}. ${r?"`/pause`, `/resume` and `/cancel` steer the project.":""}</sub>`,l=H(e),d=(v-s.join(`

`).length-1e3)/Math.max(1,l.length);return{title:o,body:[...s,...l.map(m=>m(d)),c].join(`

`)}}function N({id:e,progress:{check:t}},{cautions:r},{linkTo:n}){let a=t?.exit_code===0?"passed":`**failed** with code ${t?.exit_code}`,o=t?`${p(t.command.slice(0,200))} ${a}${t.stale?", before the latest changes":""} ([output](${n(y(e,t.report))})).`:"no tests ran. Set `check` in forgeline.yml to have them run.",i=r.length>0?["> [!WARNING]","> This change touches the tests themselves:",...r.map(s=>`> - ${p(s.slice(0,200))}`)].join(`
`):"";return`**Tests:** ${o}

${i}`.trim()}function V({offer:e,reason:t,approvals:r,project:n}){if(e)return"- **Merge** to approve\n- `/changes <what>`, or a review that requests changes, for another round\n- **Close** to reject";if(t==="approval")return`Answer with a comment:
- \`/approve\` to go on${r>1?` (${r} people must)`:""}
- \`/changes <what>\` for another round
- \`/reject\`, or close this issue, to reject`;let a=n?"cancel the project":C[t]??"stop";return`Answer with a comment:
- \`/approve\` to go on${t!=="model"&&t!=="day-budget"?", with your answer or advice after it":""}
- \`/reject\`, or close this issue, to ${a}`}function U({compareUrl:e,settingsUrl:t}){return[`**[Open the pull request](${e})**, then merge it to approve. This repository does not let Forgeline open it.`,`To have it opened for you next time, turn on "Allow GitHub Actions to create and approve pull requests" in [the settings](${t}).`,"Or comment `/changes <what>` for another round, or `/reject`."].join(`

`)}function B(e,{project:t,linkTo:r}){let n=e.files.map(({path:o,change:i})=>`- ${p(o.slice(-150))} ${i}`);e.more_files>0&&n.push(`- and ${e.more_files} more`);let a=t?.progress.reports.map(o=>`[${p(o)}](${r(y(t.id,o))})`);return[b(`Changed files (${e.files.length+e.more_files})`,n.join(`
`)),a?.length&&b(`Reports (${a.length})`,a.map(o=>`- ${o}`).join(`
`)),"<sub>If you squash, take the work commits' skip-CI marks out of the message, or CI will skip the merged commit.</sub>"].filter(Boolean).join(`

`)}function H({gate:e,texts:t,linkTo:r,byHand:n}){let a=e.reports.flatMap(({name:i,copy:s,previous:c})=>{let[l,d]=[t.get(c??""),t.get(s)??""];if(l===void 0||l===d)return[];let $=M(i,i,l,d,"","",{context:1,timeout:1e3})?.hunks?.map(f=>f.lines.join(`
`)).join(`
...
`)??"Nearly all of it.",u=`What changed in ${i} since the last round`;return[f=>b(u,I($,f,r(s),h=>A(h,"diff")),!0)]}),o=(e.offer&&!n?[]:e.reports).map(({name:i,copy:s})=>c=>{let l=I(t.get(s)??"",c,r(s),w);return b(i,`[Open ${p(i)}](${r(s)})

${l}`)});return[...a,...o]}function I(e,t,r,n){let a=t-200-2*r.length,o=Math.max(0,Math.min(e.length,a));for(;o>0&&n(e.slice(0,o)).length>a;)o=Math.floor(o*.9);let i=n(e.slice(0,o).toWellFormed());return o<e.length?`${i}

**Cut short. [Read the rest](${r}) before you answer.**`:i}function b(e,t,r=!1){let n=e.replace(/[<>&]/g,"");return`<details${r?" open":""}><summary>${n}</summary>

${t}

</details>`}var D=60*6e4;async function ie(e,t){let{forge:r,snapshot:n,retry:a,redact:o}=t,i=n.state.projects.get(e.project??""),s=await n.readState(e.reports.flatMap(({copy:u,previous:f})=>[u,f??u])),c=new Map;for(let[u,f]of s)c.set(u,await o(f.toString()));let l=u=>`${r.url}/blob/${S(`${n.branch}/${n.root}/${u}`)}`,d=async(u={})=>{let{title:f,body:h}=_({gate:e,project:i,texts:c,linkTo:l,...u});return{title:await o(f),body:await o(h)}},m=async u=>await q(r,e).catch(()=>{})??Promise.reject(u);return(a?await q(r,e):void 0)??E(e,t,d).catch(m)}async function E(e,t,r){let{forge:n,snapshot:a}=t;if(!e.offer)return{kind:"issue",...await n.createIssue({...await r(),label:g})};let[o,i]=[e.offer.branch,j(e.offer,t)],s=await r(),c=e.offer.kind==="work"?a.state.projects.get(e.project??"")?.progress.pull:void 0;if(c){let f=(await n.thread(c.number))?.body??"",h=f.trim()===""||k(f,"gate")!==void 0;return h&&await n.edit(c.number,{body:s.body}),await n.comment(c.number,h?"The branch is updated, and ready for another look.":s.body),{kind:"pull",number:c.number,url:c.url}}let l=await n.createPull({...s,head:o,base:i});if(l.kind==="created")return{kind:"pull",number:l.number,url:l.url};let d=await R(e,t);if(d)return{kind:"pull",number:d.number,url:d.url};if(l.kind==="exists")throw new O(`GitHub has a pull request for ${o}, but does not list it yet.`);let m=new URLSearchParams({quick_pull:"1",title:s.title,labels:g}),u={compareUrl:`${n.url}/compare/${S(i)}...${S(o)}?${m}`,settingsUrl:`${n.url}/settings/actions`};return{kind:"issue",...await n.createIssue({...await r({byHand:u}),label:g})}}async function q(e,t){let r=await e.threadsSince(G(t.created,-D));for(let n of r.toSorted((a,o)=>a.number-o.number))if(!(k(n.body,"gate")!==t.marker||!await W(e,n)))return{kind:n.kind,number:n.number,url:n.url}}async function W(e,{author:t}){return t.isBot||e.canWrite(t.login)}function S(e){return e.replace(/[^/]+/g,t=>encodeURIComponent(t).replaceAll("(","%28").replaceAll(")","%29"))}export{j as a,R as b,ie as c,W as d};
