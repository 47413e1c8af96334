import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as dt}from"./chunk-RWLYQSS2.js";import{a as et,b as C,c as nt,d as ot,e as rt,f as st,h as it,i as D,j as at,k as ct,m as x,n as pt}from"./chunk-WTWCIKDP.js";import{b as Y}from"./chunk-MUFK75ZR.js";import{a as ht}from"./chunk-YD3Z2PEK.js";import{a as B,c as z,d as j,e as J,f as Q,g as L,i as V,j as R,k as X,l as Z,m as tt}from"./chunk-EHB7274I.js";import{a as b,c as M}from"./chunk-JOW3JZJT.js";import{a as q}from"./chunk-OGKUTTQU.js";import"./chunk-C2GA265Y.js";import{c as U}from"./chunk-F4BQ3B5X.js";import{a as _}from"./chunk-GPBKV7H7.js";import{a as W}from"./chunk-7GRIE2OR.js";import{a as K}from"./chunk-JHYIXDBG.js";import{a as O}from"./chunk-ILD4I7CH.js";import"./chunk-4QVIKSW3.js";import"./chunk-JQCGXEIO.js";import"./chunk-IICRJBVD.js";import"./chunk-GNUTZKSV.js";import"./chunk-A66J5RJZ.js";import"./chunk-6EFV5DBG.js";import"./chunk-76OMDWG5.js";import"./chunk-ZTQSRLW5.js";import"./chunk-SFC2E7ZU.js";import"./chunk-M7QLALVR.js";import"./chunk-YSCJT4ST.js";import"./chunk-N4HBGI34.js";import{i as H,y as P}from"./chunk-DZX3TD2X.js";import"./chunk-WMQKMSX6.js";import"./chunk-EEVGZGA6.js";import{$ as y,ba as E}from"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";import{existsSync as Bt}from"node:fs";import{join as xt}from"node:path";import{lstatSync as kt,readFileSync as ut,statSync as yt}from"node:fs";import{join as v}from"node:path";function ft(t){let{settings:e,source:n,unpushedStateBranch:s}=t,[h,...o]=Y(e);return[...t.missingSettings.map(c=>`forgeline.yml was kept as it is. Set this in it: ${c}`),...t.differing.map(c=>`${c} was kept, and differs from what init would write. To replace it, delete it and run init again.`),t.skippedNotes&&`AGENTS.md was left alone, as it is not UTF-8 markdown in this repository. Point your agents to this:
${L(n)} skill list`,(e.setup||e.check)&&"Look over setup and check in forgeline.yml. The programs that they call must be on the runner.",n.kind==="address"&&`The workflows run ${n.uses}. If this repository cannot read that one, delete them and run init with --action copy.`,n.kind==="address"&&!M(n.uses)&&"A tag or branch can be moved, and the Action sees your keys: put a full commit id after its @ when you can.",!B(t.root,["remote","get-url","origin"]).ok&&`Create the repository on GitHub, as the remote origin:
gh repo create --private --source .`,...wt(t),s&&`Push the state branch, and leave it out of your branch protection:
git push origin ${lt(s)}`,h&&`Add your model key under Settings > Secrets and variables > Actions${o.length>0?` (${o.join(", ")} work too)`:""}, or run:
gh secret set ${h}`,'Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests". Without it, Forgeline gives you a link to open each one yourself.',`Check it all, at no cost:
GH_TOKEN=$(gh auth token) ${L(n)} doctor`,`Start a project from Actions > Forgeline > Run workflow, or run:
gh workflow run forgeline.yml -f goal="Describe the change you want"`].filter(c=>!!c)}function wt({root:t,paths:e,defaultBranch:n,protectedBranch:s}){let h=i=>B(t,["status","--porcelain","--ignored","-uall","--",i]).output,o=e.map(i=>({path:i,status:h(i)})).filter(({status:i})=>i!=="");if(o.length===0)return[];let c=`git add ${o.some(({status:i})=>/^!!/m.test(i))?"--force ":""}${o.map(({path:i})=>lt(i)).join(" ")}
git commit -m "Set up Forgeline"`,d="git push -u origin HEAD",p=B(t,["branch","--show-current"]).output.trim()===n;return p&&!s?[`Commit and push the files:
${c}
${d}`]:[`Get the files onto ${n} by merging a pull request:
${p?`git switch -c set-up-forgeline
`:""}${c}
${d}
gh pr create --fill`]}function lt(t){return/^[\w./-]+$/.test(t)?t:`'${t.replaceAll("'","'\\''")}'`}function mt({model:t,stateBranch:e,statePath:n,setup:s,check:h}){let o=(a,c,d)=>c===void 0?`# ${a}: ${d}`:`${a}: ${b(c)}`;return`${rt(E,"settings")}
# Forgeline's settings. Every key is optional.

# provider:model, with anthropic, openai, google or openrouter. Left out, the key that is set picks the model.
${o("model",t,"local:qwen")}

# Any OpenAI-compatible server. Pass its key beside the others in .github/workflows/forgeline*.yml.
# providers:
#   local: { base_url: "http://127.0.0.1:8080/v1", api_key_env: LOCAL_KEY }

# Where projects are kept. A protected default branch needs a separate state branch.
state:
  ${o("branch",e,"forgeline-state")}
  path: ${b(n)}

# The command that prepares a fresh checkout, and the one that tests a change.
${o("setup",s,"make deps")}
${o("check",h,"make test")}

# Who may answer a gate. Left out, anyone with write access.
# approvers: [your-login]

# dispatch gives each job a fresh runner; inline carries on in the same one.
# handoff: dispatch

# Reaching a limit stops the work and asks you.
# limits: { usd_per_job: 3, usd_per_project: 25, usd_per_day: 30 }

# Recurring work. The first keeps what finished projects learned for later jobs, and costs nothing on a day with no news.
# schedules:
#   - id: memory
#     cron: "@daily"
#     bot: project-thinker
#     inputs: [lessons.md]
#     output: memory.md
#     task: >-
#       Merge the projects' lessons into the memory, as at most 25 one-line points and 3,000 characters. Keep only what
#       would save a later job time and still holds in the code. Drop repeats, and any order that is not about the code.
#   - id: infrastructure
#     cron: "@monthly"
#     bot: project-thinker
#     channel: github
#     task: >-
#       Read the dependency manifests, lock files, CI workflows and container files. Report what is unpinned, past its end
#       of life, at odds with another file or no longer used, each with its file and line and the fix, worst first.
`}var u="forgeline.yml";async function gt(t){let{root:e,packageDir:n,defaultBranch:s,protectedBranch:h=!1}=t;if(!B(e,["rev-parse","--show-toplevel"]).ok)throw new y(`${e} is not a git checkout. Run init in your repository, or run \`git init\` first.`);let o=r=>kt(v(e,r),{throwIfNoEntry:!1})!==void 0,a=J(e,n,t.action);o(u)||C(e);let{text:c,settings:d,stateBranch:p}=bt(t,o(u)),f=d.state.path,i=at(e)??{version:K,files:{}},g=ot({packageDir:n,source:a,defaultBranch:s,settings:d}),l={[u]:c,...g},A=Q(a),S=A&&!o(`${j}/action.yml`)?st(n):void 0,F=Object.entries({...l,...S});for(let[r]of F)nt(e,r);let w=[...Object.keys(l),...A?[j]:[]],$=w.filter(r=>r===j?!S:o(r)),N=p&&z(e,p,f);for(let[r,k]of F)o(r)||it(e,r,k);let T=(r,k)=>yt(v(e,r),{throwIfNoEntry:!1})?.isFile()&&x(ut(v(e,r)))===x(k),I=Object.entries(g).flatMap(([r,k])=>T(r,k)?[]:[r]);for(let[r,k]of Object.entries(g))I.includes(r)||(i.files[r]=x(k));S&&(i.files[j]=x(pt(S)));let m=X(e);m&&w.push(m),m&&Z(e)?$.push(m):m&&(tt(e,R(a)),i.files[V]=x(R(a))),w.push(D),ct(e,i)||$.push(D);let G=[];return p&&p!==d.state.branch&&G.push(`state: { branch: ${b(p)}, path: ${b(f)} }`),t.model&&t.model!==d.model&&G.push(`model: ${b(t.model)}`),{written:w.filter(r=>!$.includes(r)),kept:$,action:a.kind==="address"?a:{kind:"copied"},stateBranch:p,statePath:f,nextSteps:ft({root:e,paths:w,differing:I.filter(r=>r.startsWith(".github/workflows/")),skippedNotes:!m,missingSettings:G,settings:d,source:a,defaultBranch:s,protectedBranch:h,unpushedStateBranch:N==="local"?p:void 0})}}function bt(t,e){let{root:n,model:s}=t,h=e?ut(v(n,u)):void 0,o=h&&St(h),a=$t(t,o?.state.branch),c=o?.state.path??et(n),d=Buffer.from(mt({model:s,stateBranch:a,statePath:c,...t.commands??dt(n)})),p=O(u,d);if(!p.value)throw new y(p.problems.map(({message:g})=>g).join(`
`));let f=o??p.value,i=s&&U(s,f);if(i)throw new y(i);return{text:d,settings:f,stateBranch:a}}function St(t){let{value:e,problems:n}=O(u,t);if(!e)throw new y(`${u} has errors. Fix them, then run init again.`,{findings:n});return e}function $t(t,e){let{stateBranch:n,defaultBranch:s,protectedBranch:h}=t;if(n!==void 0&&e!==void 0&&n!==e)throw new y(`${u} keeps the state on "${e}", not "${n}". Edit state.branch there, or leave the option out.`);let o=e??n??(h?"forgeline-state":s);if(o!==s)return o;if(h)throw new y(`"${o}" is protected, so it cannot hold the state. Use another, such as forgeline-state.`)}var pe=async t=>{let e=await H(t.cwd),{root:n,defaultBranch:s}=e,{forge:h,onGitHub:o}=await q(e,t.env),a=await h?.protection(s).catch(()=>{}),[c,d]=[_(t,"state-branch"),_(t,"model")],p=t.options.protected===!0||a&&a==="protected",f=ht(t)&&!Bt(xt(n,E));f&&C(n);let i=f?await(await import("./ask-choices-3HOJBTOR.js")).askChoices({root:n,defaultBranch:s,model:d,protectedBranch:p??(c?!1:void 0),terminal:{input:process.stdin,output:process.stdout}}):{model:d,protectedBranch:p},g=_(t,"action"),l=await gt({root:n,packageDir:W,defaultBranch:s,stateBranch:c,action:g,...i}),A=l.nextSteps.map((I,m)=>`${m+1}. ${I.replaceAll(`
`,`
     `)}`),S=o&&!f&&!a&&!l.stateBranch,F=[...P("Wrote",l.written.join(`
`)),...P("Kept as they were",l.kept.join(`
`)),...S?[`If ${s} is protected, run this again with --protected. With GH_TOKEN set, init looks for itself.`]:[],...P("Next",A.join(`
`))],{written:w,kept:$,statePath:N,nextSteps:T}=l;return{text:F.join(`

`),data:{written:w,kept:$,action:l.action,state:{branch:l.stateBranch,path:N},next_steps:T}}};export{pe as init};
