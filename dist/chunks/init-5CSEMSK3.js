import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as M}from"./chunk-7GRIE2OR.js";import{a as G}from"./chunk-X2W7FJA4.js";import"./chunk-C2GA265Y.js";import{a as j}from"./chunk-GPBKV7H7.js";import{a as N,b as K}from"./chunk-IVWC6WJ6.js";import{a as P}from"./chunk-XTWZWVRK.js";import"./chunk-GLTLRLHS.js";import"./chunk-LKUDHYGD.js";import"./chunk-QTRCYNFX.js";import"./chunk-BCSQBFXV.js";import"./chunk-WSAOCXFB.js";import"./chunk-BCDMSEO2.js";import{c as $t}from"./chunk-O2MHOBX4.js";import{f as R,q as F}from"./chunk-VBM3NT4L.js";import{H as p}from"./chunk-WSDRMU2S.js";import{d as bt}from"./chunk-5MZ25IFS.js";import{existsSync as Ut,lstatSync as Lt,mkdirSync as Ht,readFileSync as A,writeFileSync as Yt}from"node:fs";import{dirname as zt,join as y}from"node:path";import{existsSync as X,readFileSync as Z}from"node:fs";import{basename as Ft,dirname as jt,join as tt}from"node:path";var q=bt($t(),1);function h(t){return(0,q.stringify)([t],{collectionStyle:"flow",flowCollectionPadding:!1,lineWidth:0}).slice(1,-2)}var T=".github/workflows/forgeline.yml",St="actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",W=t=>/@[0-9a-f]{40}$/.test(t),D=`  pull_request:
    types: [closed]
  pull_request_review:
    types: [submitted]`,U=`github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'forgeline/')`,L=`    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to send the dispatch`;function H(t){return{[T]:vt(t),".github/workflows/forgeline-sweep.yml":xt(t),".github/workflows/forgeline-pull-requests.yml":_t(t)}}function vt(t){return`# Wakes Forgeline. An event is only a wake-up: each run finds all due work in git.
# There is no concurrency group, because git is the lock and a group drops waiting runs.
name: Forgeline

on:
  workflow_dispatch:
    inputs:
      goal:
        description: What should the bots do? Leave it empty to carry on with due work.
        type: string
      workflow:
        description: The workflow in bots/workflows/, such as project or quick
        type: string
        default: project
      bot:
        description: Or give one bot a task, such as project-thinker
        type: string
      message:
        description: That bot's task
        type: string
      dry_run:
        description: Only show what would happen
        type: boolean
        default: false
  repository_dispatch:
    types: [forgeline]
  push:
    branches: [${h(E(t.defaultBranch))}]
    paths:
      - ${h(`${E(t.statePath)}/**`)}
      - forgeline.yml
      - bots/**
  issue_comment:
    types: [created]
  issues:
    types: [closed]

permissions: {}

jobs:
  tick:
    # Other comments and issues start no runner. Forgeline itself checks who may give a command.
    if: >-
      (github.event_name != 'issues' || contains(github.event.issue.labels.*.name, 'forgeline')) &&
      (github.event_name != 'issue_comment' || (github.event.comment.user.type != 'Bot' && (
      (startsWith(github.event.comment.body, '/') && contains(github.event.issue.labels.*.name, 'forgeline')) ||
      startsWith(github.event.comment.body, '/pause') ||
      startsWith(github.event.comment.body, '/resume') ||
      startsWith(github.event.comment.body, '/cancel') ||
      startsWith(github.event.comment.body, '/forge'))))
${z(t)}`}function xt(t){return`# The safety net: picks up work whose event was lost. In a private repository each run is billed as a minute or more.
# It has a file of its own because GitHub disables a scheduled workflow whole after 60 idle days in a public repository.
name: Forgeline sweep

on:
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  tick:
${z(t)}`}function _t(t){return`# These events run the pull request's own copy of this file, so the job gets no model key and takes no work.
# It only wakes the Forgeline workflow on the default branch.
name: Forgeline pull requests

on:
${D}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      ${U}
${L}
${J(t)}`}function Y(t){return`# Wakes the Forgeline workflow on the default branch when a person edits the state or answers a pull request on it.
name: Forgeline state

on:
  push:
    branches: [${h(E(t))}]
${D}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      github.event_name == 'push' || (
      ${U})
${L}
    steps:
      - name: Dispatch a sweep
        env:
          TOKEN: \${{ github.token }}
        run: >-
          curl --fail-with-body --silent --show-error --retry 2
          --header "Authorization: Bearer $TOKEN" --header "Content-Type: application/json"
          --data '{"event_type":"forgeline"}' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/dispatches"
`}function z(t){let e=t.keys.map(n=>`          ${n}: \${{ secrets.${n} }} # zizmor: ignore[secrets-outside-env]
`);return`    runs-on: ubuntu-latest
    timeout-minutes: 360 # keep it above the Action's time-limit, which is 350m unless set
    permissions:
      contents: write # state, work branches and handoffs
      issues: write # gates
      pull-requests: write # gates
      actions: read # to notice a run that died
      checks: read # your CI's results
      statuses: read # your CI's results
${J(t)}        # One key is enough. They are repository secrets because private repositories on the free plan have no
        # environments. To keep keys from other branches, move them to one and name it in this job.
        env:
${e.join("")}`}function J({source:t,defaultBranch:e}){let n=t.kind==="local"?`      # The Action comes from the default branch, never from the event's commit.
      - uses: ${St}
        with:
          ref: ${h(`refs/heads/${e}`)}
          sparse-checkout: ${t.checkout}
          persist-credentials: false
`:"",s=t.kind==="address"&&!W(t.uses)?" # zizmor: ignore[unpinned-uses] as given to init; a full commit id is safer":"";return`    steps:
${n}      - id: forgeline
        uses: ${t.uses}${s}
`}function E(t){return t.replace(/[*?+![\]\\]/g,"\\$&")}var m=".github/actions/forgeline",Q={kind:"local",uses:`./${m}`,checkout:m},V=/^\w[\w-]*\/[\w.-]+(\/[\w./-]+)?@[\w./+-]+$/,Ot=/^git\+(?:ssh|https):\/\/(?:[^@/]+@)?github\.com[/:]([\w-]+\/[\w.-]+?)(?:\.git)?#([0-9a-f]{40})$/;function et(t,e,n){if(n==="copy")return Q;if(n!==void 0&&!V.test(n))throw new p(`${JSON.stringify(n)} is not an Action's address. Give --action owner/repository@commit, or --action copy to keep the Action in this repository.`);let o=n??At(t)??Bt(e);return o==="./"?{kind:"local",uses:o,checkout:"dist"}:o!==void 0&&V.test(o)?{kind:"address",uses:o}:Q}function At(t){let e=tt(t,T);return X(e)?/- id: forgeline\s+uses: (\S+)/.exec(Z(e,"utf8"))?.[1]:void 0}function Bt(t){let e=tt(jt(t),".package-lock.json");if(!X(e))return;let{packages:n}=JSON.parse(Z(e,"utf8")),o=Ot.exec(n?.[`node_modules/${Ft(t)}`]?.resolved??"");return o?`${o[1]}@${o[2]}`:void 0}var It=["ANTHROPIC_API_KEY","OPENAI_API_KEY","GEMINI_API_KEY","OPENROUTER_API_KEY"];function nt(t){let e=t.setup?.secrets.filter(n=>!/^GITHUB_(?!TOKEN$)/i.test(n))??[];return[...new Set([...ot(t),...e])]}function ot({providers:t}){return[...new Set([...It,...Object.values(t).flatMap(({apiKeyEnv:e})=>e??[])])]}function st(t){return ot(t).filter(e=>{let n=N(void 0,t,{[e]:"set"});return n.kind==="chosen"&&n.keyVariable===e})}import{spawnSync as Pt}from"node:child_process";function g(t,e,n=""){let o={...process.env,GIT_TERMINAL_PROMPT:"0"},s=Pt("git",["-C",t,...e],{input:n,env:o,encoding:"utf8",timeout:15e3});if(!s.pid)throw new p("Could not start git. Install it, then run init again.");return{ok:s.status===0,output:s.stdout,error:s.stderr.trim()}}function rt(t){let{settings:e,source:n,unpushedStateBranch:o}=t,[s,...r]=st(e);return[...t.missingSettings.map(i=>`forgeline.yml was kept as it is. Set this in it: ${i}`),...t.differing.map(i=>`${i} was kept, and differs from what init would write. To replace it, delete it and run init again.`),(e.setup||e.check)&&"Look over setup and check in forgeline.yml. The programs that they call must be on the runner.",n.kind==="address"&&`The workflows run ${n.uses}. If this repository cannot read that one, delete them and run init with --action copy.`,n.kind==="address"&&!W(n.uses)&&"A tag or branch can be moved, and the Action sees your keys: put a full commit id after its @ when you can.",!g(t.root,["remote","get-url","origin"]).ok&&`Create the repository on GitHub, as the remote origin:
gh repo create --private --source .`,...Et(t),o&&`Push the state branch, and leave it out of your branch protection:
git push origin ${it(o)}`,s&&`Add your model key under Settings > Secrets and variables > Actions${r.length>0?` (${r.join(", ")} work too)`:""}, or run:
gh secret set ${s}`,'Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests". Without it, Forgeline gives you a link to open each one yourself.',`Start a project from Actions > Forgeline > Run workflow, or run:
gh workflow run forgeline.yml -f goal="Describe the change you want"`].filter(i=>!!i)}function Et({root:t,paths:e,defaultBranch:n,protectedBranch:o}){let s=u=>g(t,["status","--porcelain","--ignored","-uall","--",u]).output,r=e.map(u=>({path:u,status:s(u)})).filter(({status:u})=>u!=="");if(r.length===0)return[];let i=`git add ${r.some(({status:u})=>/^!!/m.test(u))?"--force ":""}${r.map(({path:u})=>it(u)).join(" ")}
git commit -m "Set up Forgeline"`,c="git push -u origin HEAD",l=g(t,["branch","--show-current"]).output.trim()===n;return l&&!o?[`Commit and push the files:
${i}
${c}`]:[`Get the files onto ${n} by merging a pull request:
${l?`git switch -c set-up-forgeline
`:""}${i}
${c}
gh pr create --fill`]}function it(t){return/^[\w./-]+$/.test(t)?t:`'${t.replaceAll("'","'\\''")}'`}import{existsSync as Tt,lstatSync as C,readdirSync as at,readFileSync as Wt}from"node:fs";import{join as b}from"node:path";function O(t){return at(t,{withFileTypes:!0}).flatMap(e=>e.isDirectory()?O(b(t,e.name)).map(n=>`${e.name}/${n}`):[e.name])}function ct(t){let e=["projects","forgeline-projects"],n=e.find(o=>Ct(b(t,o)));if(n)return n;throw new p(`${e.join("/ and ")}/ both hold other files. Name a free folder in forgeline.yml, as in "state: { path: my-folder }", then run init again.`)}function Ct(t){let e=C(t,{throwIfNoEntry:!1});if(!e)return!0;let n=o=>/^[._]|^inbox$/.test(o)||Tt(b(t,o,"project.md"));return e.isDirectory()&&at(t).every(n)}function ut(t){let e=b(t,"bots");if(!C(e,{throwIfNoEntry:!1})?.isDirectory())return;let n=s=>/^(prompts|skills|tools)\/|^workflows\/.*\.ya?ml$|(^|\/)\.|^README\.md$/.test(s)||s.endsWith(".md")&&Wt(b(e,s),"utf8").startsWith("---"),o=O(e).find(s=>!n(s));if(o!==void 0)throw new p(`bots/ holds other files, such as bots/${o}. Forgeline would read the markdown there as bots, and would not let its own bots edit that folder. Nothing was written. Move those files, or create an empty forgeline.yml to share the folder anyway, then run init again.`)}function lt(t,e){let n=e.split("/");for(let o=1;o<n.length;o++){let s=n.slice(0,o).join("/");if(C(b(t,s),{throwIfNoEntry:!1})?.isDirectory()===!1)throw new p(`${s} is a file or a link, and Forgeline needs a folder there. Move it, then run init again.`)}}import{existsSync as Rt,readFileSync as Nt}from"node:fs";import{join as pt}from"node:path";function ft(t){let e=s=>Rt(pt(t,s)),n={has:e,text:s=>e(s)?Nt(pt(t,s),"utf8"):""},o=[Kt,Gt,Mt,qt].flatMap(s=>s(n)??[]);return o.find(({check:s})=>s)??{setup:o.find(({setup:s})=>s)?.setup,check:Dt(n)}}function Kt(t){let e;try{e={...JSON.parse(t.text("package.json"))}}catch{return}let n=e.scripts?.test,o=typeof n=="string"&&n.trim()!==""&&!n.includes("no test specified"),s=(i,c)=>({setup:i,check:o?c:void 0}),r=(i,...c)=>e.packageManager?String(e.packageManager).startsWith(`${i}@`):c.some(t.has);if(r("pnpm","pnpm-lock.yaml"))return s("pnpm install --no-frozen-lockfile","pnpm test");if(r("bun","bun.lock","bun.lockb"))return s("bun install","bun run test");if(r("yarn","yarn.lock")){let i=t.text("yarn.lock").includes("__metadata:");return s(`yarn install${i?" --no-immutable":""}`,"yarn test")}if(["package-lock.json","npm-shrinkwrap.json"].some(t.has))return s("npm install","npm test");let a=e.dependencies||e.devDependencies||e.workspaces;return s(a?"npm install --no-package-lock":void 0,"npm test")}function Gt(t){return t.has("Cargo.toml")?{setup:"cargo fetch",check:"cargo test"}:void 0}function Mt(t){return t.has("go.mod")?{setup:"go mod download",check:"go test ./..."}:void 0}function qt(t){let e=["requirements.txt","requirements-dev.txt"].filter(t.has),n=["pytest.ini","conftest.py","tests/conftest.py"].some(t.has)||["pyproject.toml","setup.cfg","tox.ini",...e].some(i=>t.text(i).includes("pytest")),o=(i,c)=>({setup:i,check:n?c:void 0});if(t.has("uv.lock"))return o("uv sync --locked --all-extras","uv run --no-sync pytest");if(t.has("poetry.lock"))return o("poetry install","poetry run pytest");let s=t.has("setup.py")||/^\[project\]/m.test(t.text("pyproject.toml")),r=[...e.map(i=>`-r ${i}`),...s?["-e ."]:[]];if(r.length===0)return;n&&r.push("pytest");let a=`python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install ${r.join(" ")}`;return o(a,".venv/bin/python -m pytest")}function Dt(t){let e=["test","check"].find(n=>new RegExp(`^${n}\\s*:(?!:?=)`,"m").test(t.text("Makefile")));return e&&`make ${e}`}function dt({model:t,stateBranch:e,statePath:n,setup:o,check:s}){let r=(a,i,c)=>i===void 0?`# ${a}: ${c}`:`${a}: ${h(i)}`;return`# Forgeline's settings. Every key is optional.

# provider:model, with anthropic, openai, google or openrouter. Left out, the key that is set picks the model.
${r("model",t,"local:qwen")}

# Any OpenAI-compatible server. Pass its key beside the others in .github/workflows/forgeline*.yml.
# providers:
#   local: { base_url: "http://127.0.0.1:8080/v1", api_key_env: LOCAL_KEY }

# Where projects are kept. A protected default branch needs a separate state branch.
state:
  ${r("branch",e,"forgeline-state")}
  path: ${h(n)}

# The command that prepares a fresh checkout, and the one that tests a change.
${r("setup",o,"make deps")}
${r("check",s,"make test")}

# Who may answer a gate. Left out, anyone with write access.
# approvers: [your-login]

# dispatch gives each job a fresh runner; inline carries on in the same one.
# handoff: dispatch

# Reaching a limit stops the work and asks you.
# limits: { usd_per_job: 3, usd_per_project: 25, usd_per_day: 30 }
`}function ht(t,e,n){let o=`refs/heads/${e}`,s=d=>g(t,["show-ref","--verify","--quiet",d]).ok;if(s(`refs/remotes/origin/${e}`)||g(t,["ls-remote","--exit-code","origin",o]).ok)return"origin";if(s(o))return"local";let r=`# Forgeline's state

This branch holds Forgeline's projects, reports, gates and jobs, under \`${n}/\`. The bots and \`forgeline.yml\`
are on the default branch.

You may edit these files and push. Do not merge this branch, rewrite its history or protect it from pushes.
`,a=d=>`data ${Buffer.byteLength(d)}
${d}
`,i=[`commit ${o}
committer Forgeline <forgeline@localhost> now
${a(`Start Forgeline's state branch
`)}`,`M 100644 inline README.md
${a(r)}`,`M 100644 inline .github/workflows/forgeline-state.yml
${a(Y(e))}`],{ok:c,error:l}=g(t,["fast-import","--quiet","--date-format=now"],i.join(""));if(!c)throw new p(`Could not create the branch "${e}". Fix this, then run init again:
${l}`);return"local"}var w="forgeline.yml";async function mt(t){let{root:e,packageDir:n,defaultBranch:o,protectedBranch:s=!1}=t;if(!g(e,["rev-parse","--show-toplevel"]).ok)throw new p(`${e} is not a git checkout. Run init in your repository, or run \`git init\` first.`);let r=f=>Lt(y(e,f),{throwIfNoEntry:!1})!==void 0,a=et(e,n,t.action);r(w)||ut(e);let{text:i,settings:c,stateBranch:l}=Jt(t,r(w)),d=c.state.path,u=H({source:a,defaultBranch:o,statePath:d,keys:nt(c)}),k={[w]:i,...gt(n,"bots",""),...u},S=a.kind==="local"&&a.checkout===m,v=S&&!r(`${m}/action.yml`)?Xt(n):void 0,x=Object.entries({...k,...v});for(let[f]of x)lt(e,f);let $=[...Object.keys(k),...S?[m]:[]],_=$.filter(f=>f===m?!v:r(f)),B=l&&ht(e,l,d);for(let[f,wt]of x.filter(([kt])=>!r(kt)))Ht(zt(y(e,f)),{recursive:!0}),Yt(y(e,f),wt,{flag:"wx"});let yt=f=>A(y(e,f),"utf8").replaceAll(`\r
`,`
`),I=[];return l&&l!==c.state.branch&&I.push(`state: { branch: ${h(l)}, path: ${h(d)} }`),t.model&&t.model!==c.model&&I.push(`model: ${h(t.model)}`),{written:$.filter(f=>!_.includes(f)),kept:_,action:a.kind==="address"?a:{kind:"copied"},stateBranch:l,statePath:d,nextSteps:rt({root:e,paths:$,differing:Object.keys(u).filter(f=>yt(f)!==u[f]),missingSettings:I,settings:c,source:a,defaultBranch:o,protectedBranch:s,unpushedStateBranch:B==="local"?l:void 0})}}function Jt(t,e){let{root:n,model:o}=t,s=e?A(y(n,w)):void 0,r=s&&Qt(s),a=Vt(t,r?.state.branch),i=r?.state.path??ct(n),c=Buffer.from(dt({model:o,stateBranch:a,statePath:i,...ft(n)})),l=P(w,c);if(!l.value)throw new p(l.problems.map(({message:k})=>k).join(`
`));let d=r??l.value,u=o&&K(o,d);if(u)throw new p(u);return{text:c,settings:d,stateBranch:a}}function Qt(t){let{value:e,problems:n}=P(w,t);if(!e)throw new p(`${w} has errors. Fix them, then run init again.`,{findings:n});return e}function Vt(t,e){let{stateBranch:n,defaultBranch:o,protectedBranch:s}=t;if(n!==void 0&&e!==void 0&&n!==e)throw new p(`${w} keeps the state on "${e}", not "${n}". Edit state.branch there, or leave the option out.`);let r=e??n??(s?"forgeline-state":o);if(r!==o)return r;if(s)throw new p(`"${r}" is protected, so it cannot hold the state. Use another, such as forgeline-state.`)}function gt(t,e,n){let o=y(t,e);return Object.fromEntries(O(o).map(s=>[`${n}${e}/${s}`,A(y(o,s))]))}function Xt(t){if(!Ut(y(t,"dist/action.js")))throw new p(`${t} has no dist/action.js to copy. Run \`npm run bundle\` there, or give --action.`);return{[`${m}/.gitignore`]:`# Rules such as dist/ or *.js must not drop any part of the Action.
!*
`,[`${m}/.gitattributes`]:`dist/** linguist-generated -diff -text
`,...gt(t,"dist",`${m}/`),[`${m}/action.yml`]:A(y(t,"action.yml"))}}var Ve=async t=>{let e=await R(t.cwd),{root:n,defaultBranch:o}=e,{forge:s,onGitHub:r}=await G(e,t.env),a=await s?.protection(o).catch(()=>{}),i=await mt({root:n,packageDir:M,defaultBranch:o,protectedBranch:t.options.protected===!0||a==="protected",stateBranch:j(t,"state-branch"),action:j(t,"action"),model:j(t,"model")}),c=i.nextSteps.map((_,B)=>`${B+1}. ${_.replaceAll(`
`,`
     `)}`),l=r&&!a&&!i.stateBranch,d=[...F("Wrote",i.written.join(`
`)),...F("Kept as they were",i.kept.join(`
`)),...l?[`If ${o} is protected, run this again with --protected. With GH_TOKEN set, init looks for itself.`]:[],...F("Next",c.join(`
`))],{written:u,kept:k,action:S,stateBranch:v,statePath:x,nextSteps:$}=i;return{text:d.join(`

`),data:{written:u,kept:k,action:S,state:{branch:v,path:x},next_steps:$}}};export{Ve as init};
