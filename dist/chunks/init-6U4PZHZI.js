var N=Object.defineProperty;var q=Object.getOwnPropertyDescriptor;var K=Object.getOwnPropertyNames;var L=Object.prototype.hasOwnProperty;var U=(e,t)=>{for(var o in t)N(e,o,{get:t[o],enumerable:!0})},M=(e,t,o,c)=>{if(t&&typeof t=="object"||typeof t=="function")for(let n of K(t))!L.call(e,n)&&n!==o&&N(e,n,{get:()=>t[n],enumerable:!(c=q(t,n))||c.enumerable});return e};var Y=e=>M(N({},"__esModule",{value:!0}),e);var et={};U(et,{init:()=>R});module.exports=Y(et);var C=require("./chunk-PNAVGRCL.js"),D=require("./chunk-CRD3ZXPK.js"),a=require("./chunk-G73AIAZD.js"),s=require("./chunk-IEYBHNPR.js"),at=require("./chunk-YVJCO73K.js"),H=require("./chunk-TLVF4OJQ.js"),w=require("./chunk-6NFBR5TX.js"),I=require("./chunk-ZEJCDHXN.js"),v=require("./chunk-FJDJ4FU5.js"),rt=require("./chunk-JOL7UEIJ.js"),st=require("./chunk-NTTLEAMI.js"),it=require("./chunk-EEOTXBGG.js"),nt=require("./chunk-HSKQMQN5.js"),ht=require("./chunk-UZKIQL2Y.js"),ct=require("./chunk-SPCCBG6G.js"),T=require("./chunk-FIW4W4HG.js"),lt=require("./chunk-6DGOCZVL.js"),pt=require("./chunk-5UKNHCFS.js"),r=require("./chunk-UD3JR67U.js"),dt=require("./chunk-2Q4TIAXO.js"),ut=require("./chunk-3CR36NOX.js"),P=require("node:fs"),W=require("node:path"),j=require("node:fs"),A=require("node:path");function z(e){let{settings:t,source:o,unpushedStateBranch:c}=e,[n,...l]=(0,H.b)(t),h=(0,s.a)(e.root,["remote","get-url","origin"]).ok;return[...e.missingSettings.map(d=>`forgeline.yml was kept as it is. Set this in it: ${d}`),...e.differing.map(d=>`${d} was kept, and differs from what init would write. To replace it, delete it and run init again.`),e.skippedNotes&&`AGENTS.md was left alone, as it is not UTF-8 markdown in this repository. Point your agents to this:
${(0,s.g)(o)} skill list`,(t.setup||t.check)&&"Look over setup and check in forgeline.yml. The programs that they call must be on the runner.",o.kind==="address"&&`The workflows run ${o.uses}. If this repository cannot read that one, delete them and run init with --action copy.`,o.kind==="address"&&!(0,w.c)(o.uses)&&"A tag or branch can be moved, and the Action sees your keys: put a full commit id after its @ when you can.",!h&&`Create the repository on GitHub, as the remote origin:
gh repo create --private --source .`,c&&`Push the state branch, and leave it out of your branch protection:
git push origin ${(0,r.cc)(c)}`,...J(e),n&&`Add your model key under Settings > Secrets and variables > Actions${l.length>0?` (${l.join(", ")} work too)`:""}, or run:
gh secret set ${n}`,'Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests". Without it, Forgeline gives you a link to open each one yourself.',`Check it all, at no cost:
GH_TOKEN=$(gh auth token) ${(0,s.g)(o)} doctor`,`Start a project from Actions > Forgeline > Run workflow, or run:
gh workflow run forgeline.yml -f goal="Describe the change you want"`,!h&&`Or do without GitHub: commit the files, ${n?`set ${n} in your shell, `:""}and run:
${(0,s.g)(o)} project new "Describe the change you want"
${(0,s.g)(o)} run`].filter(d=>!!d)}function J({root:e,paths:t,defaultBranch:o,protectedBranch:c}){let n=i=>(0,s.a)(e,["status","--porcelain","--ignored","-uall","--",i]).output,l=t.map(i=>({path:i,status:n(i)})).filter(({status:i})=>i!=="");if(l.length===0)return[];let h=`git add ${l.some(({status:i})=>/^!!/m.test(i))?"--force ":""}${l.map(({path:i})=>(0,r.cc)(i)).join(" ")}
git commit -m "Set up Forgeline"`,d="git push -u origin HEAD",u=(0,s.a)(e,["branch","--show-current"]).output.trim()===o;return u&&!c?[`Commit and push the files:
${h}
${d}`]:[`Get the files onto ${o} by merging a pull request:
${u?`git switch -c set-up-forgeline
`:""}${h}
${d}
gh pr create --fill`]}function Q({model:e,stateBranch:t,statePath:o,home:c=r.sa,setup:n,check:l}){let h=(d,u,i)=>u===void 0?`# ${d}: ${i}`:`${d}: ${(0,w.a)(u)}`;return`${(0,a.i)(r.ra,"settings")}
# Forgeline's settings. Every key is optional.

# provider:model, with anthropic, openai, google or openrouter. Left out, the key that is set picks the model.
${h("model",e,"local:qwen")}

# Any OpenAI-compatible server. Pass its key beside the others in .github/workflows/forgeline*.yml.
# providers:
#   local: { base_url: "http://127.0.0.1:8080/v1", api_key_env: LOCAL_KEY }

${c===r.sa?"":`# Where the bots and workflows are kept, in place of ${r.sa}/.
definitions: ${(0,w.a)(c)}

`}# Where projects are kept. A protected default branch needs a separate state branch.
state:
  ${h("branch",t,"forgeline-state")}
  path: ${(0,w.a)(o)}

# The command that prepares a fresh checkout, and the one that tests a change.
${h("setup",n,"make deps")}
${h("check",l,"make test")}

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
`}async function V(e){let{root:t,packageDir:o,defaultBranch:c,protectedBranch:n=!1}=e;if(!(0,s.a)(t,["rev-parse","--show-toplevel"]).ok)throw new r.na(`${t} is not a git checkout. Run init in your repository, or run \`git init\` first.`);let l=p=>(0,j.lstatSync)((0,A.join)(t,p),{throwIfNoEntry:!1})!==void 0,h=(0,s.e)(t,o,e.action),{text:d,settings:u,stateBranch:i}=X(e,l(r.ra)),f=u.state.path,g=(0,a.n)(t)??{version:T.a,files:{}};(0,a.o)(T.a,g);let k=(0,a.h)({packageDir:o,source:h,defaultBranch:c,settings:u}),m={[r.ra]:d,...k};!i&&(0,a.b)(t)&&(0,a.e)((0,A.join)(t,f))&&(m[`${f}/.npmignore`]=a.a);let x=(0,s.f)(h),B=x&&!l(`${s.d}/action.yml`)?(0,a.j)(o):void 0,_=Object.entries({...m,...B});for(let[p]of _)(0,a.g)(t,p);let $=[...Object.keys(m),...x?[s.d]:[]],S=$.filter(p=>p===s.d?!B:l(p)),F=i&&(0,s.c)(t,i,f);for(let[p,b]of _)l(p)||(0,a.l)(t,p,b);let O=(p,b)=>(0,j.statSync)((0,A.join)(t,p),{throwIfNoEntry:!1})?.isFile()&&(0,a.s)((0,j.readFileSync)((0,A.join)(t,p)))===(0,a.s)(b),E=Object.entries(k).flatMap(([p,b])=>O(p,b)?[]:[p]);for(let[p,b]of Object.entries(k))E.includes(p)||(g.files[p]=(0,a.s)(b));B&&(g.files[s.d]=(0,a.s)((0,a.t)(B)));let y=(0,s.k)(t);y&&$.push(y),y&&(0,s.l)(t)?S.push(y):y&&((0,s.m)(t,(0,s.j)(h)),g.files[s.i]=(0,a.s)((0,s.j)(h))),$.push(a.m),(0,a.q)(t,g)||S.push(a.m);let G=[];return i&&i!==u.state.branch&&G.push(`state: { branch: ${(0,w.a)(i)}, path: ${(0,w.a)(f)} }`),e.model&&e.model!==u.model&&G.push(`model: ${(0,w.a)(e.model)}`),{written:$.filter(p=>!S.includes(p)),kept:S,action:h.kind==="address"?h:{kind:"copied"},stateBranch:i,statePath:f,home:u.home,nextSteps:z({root:t,paths:$,differing:E.filter(p=>p.startsWith(".github/workflows/")),skippedNotes:!y,missingSettings:G,settings:u,source:h,defaultBranch:c,protectedBranch:n,unpushedStateBranch:F==="local"?i:void 0})}}function X(e,t){let{root:o,model:c}=e,n=t?(0,j.readFileSync)((0,A.join)(o,r.ra)):void 0,l=n&&Z(n),h=tt(e,l?.state.branch),d=l?.state.path??(0,a.c)(o);n&&!(0,a.n)(o)&&(0,a.f)(o,(0,v.fa)(r.ra,n).value?.data,h);let u=l?.home??(0,a.d)(o),i=Buffer.from(Q({model:c,stateBranch:h,statePath:d,home:u,...e.commands??(0,C.a)(o)})),f=(0,v.ua)(r.ra,i);if(!f.value)throw new r.na(f.problems.map(({message:m})=>m).join(`
`));let g=l??f.value,k=c&&(0,I.d)(c,g);if(k)throw new r.na(k);return{text:i,settings:g,stateBranch:h}}function Z(e){let{value:t,problems:o}=(0,v.ua)(r.ra,e);if(!t)throw new r.na(`${r.ra} has errors. Fix them, then run init again.`,{findings:o});return t}function tt(e,t){let{stateBranch:o,defaultBranch:c,protectedBranch:n}=e;if(o!==void 0&&t!==void 0&&o!==t)throw new r.na(`${r.ra} keeps the state on "${t}", not "${o}". Edit state.branch there, or leave the option out.`);let l=t??o??(n?"forgeline-state":c);if(l!==c)return l;if(n)throw new r.na(`"${l}" is protected, so it cannot hold the state. Use another, such as forgeline-state.`)}var R=async e=>{let t=await(0,r.Fb)(e.cwd),{root:o,defaultBranch:c}=t,{forge:n,onGitHub:l}=await(0,v.cb)(t,e.env),h=await n?.protection(c).catch(()=>{}),[d,u]=[(0,r.$b)(e,"state-branch"),(0,r.$b)(e,"model")],i=e.options.protected===!0||h&&h==="protected",f=(0,D.a)(e)&&!(0,P.existsSync)((0,W.join)(o,r.ra)),g=f?await(await(async()=>require("./ask-choices-ROPSGXH3.js"))()).askChoices({root:o,defaultBranch:c,model:u,protectedBranch:i??(d?!1:void 0),terminal:{input:process.stdin,output:process.stdout}}):{model:u,protectedBranch:i},k=(0,r.$b)(e,"action"),m=await V({root:o,packageDir:r.nc,defaultBranch:c,stateBranch:d,action:k,...g}),x=m.nextSteps.map((E,y)=>`${y+1}. ${E.replaceAll(`
`,`
     `)}`),B=l&&!f&&!h&&!m.stateBranch,_=[...(0,r.sc)("Wrote",m.written.join(`
`)),...(0,r.sc)("Kept as they were",m.kept.join(`
`)),...B?[`If ${c} is protected, run this again with --protected. With GH_TOKEN set, init looks for itself.`]:[],...(0,r.sc)("Next",x.join(`
`))],{written:$,kept:S,statePath:F,nextSteps:O}=m;return{text:_.join(`

`),data:{written:$,kept:S,action:m.action,definitions:m.home,state:{branch:m.stateBranch,path:F},next_steps:O}}};0&&(module.exports={init});
