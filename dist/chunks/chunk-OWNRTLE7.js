var u=Object.defineProperty;var x=Object.getOwnPropertyDescriptor;var T=Object.getOwnPropertyNames;var G=Object.prototype.hasOwnProperty;var A=(e,t)=>{for(var n in t)u(e,n,{get:t[n],enumerable:!0})},I=(e,t,n,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let a of T(t))!G.call(e,a)&&a!==n&&u(e,a,{get:()=>t[a],enumerable:!(o=x(t,a))||o.enumerable});return e};var M=e=>I(u({},"__esModule",{value:!0}),e);var Y={};A(Y,{a:()=>d,b:()=>$,c:()=>b,d:()=>k,e:()=>j,f:()=>v,g:()=>w,h:()=>y});module.exports=M(Y);var l=require("./chunk-7O46W5KN.js"),p=require("./chunk-FJDJ4FU5.js"),g=require("./chunk-UD3JR67U.js"),m=200;function d(e){return e.flatMap(([t,n])=>n?[`# ${t}

${n}`]:[]).join(`

`)}function $({changed:e,conflicts:t}){let n=e.slice(0,m).map(({path:o,change:a})=>`${a} ${o}`);return e.length>m&&n.push(`and ${e.length-m} more`),[["Files changed so far",n.length>0&&(0,l.a)("the work branch",n.join(`
`))],["Merge conflicts",t.length>0&&`The default branch has moved on. Resolve the conflict markers in these files, keeping what both sides meant:
${t.join(`
`)}`]]}function b(e){return["The previous attempt",e&&`It did not finish. Go on from what it left.
${(0,l.a)("that job",e)}`]}function k(e,t,{contextWindow:n,...o}){let a=t.map(({todo:r,report:i})=>[r.title,r.result,i].filter(Boolean).join(`

`)),h=(0,l.b)(a,n).map((r,i)=>(0,l.a)(t[i]?.todo.id??"",r));return d([["Done before it",h.join(`

`)],...$(o),b(e.setback),["What a person said",e.advice],["Handing in","A text that the todo asks for, such as a spec or a review, goes whole in finish's `report`."],[`Your todo (${e.id})`,`${e.title}

${e.body}`.trim()]])}function j(e,t){let n=(0,p.i)(t);return d([["Bots",n.map(({id:o,description:a})=>`- ${o}: ${a}`).join(`
`)],["Todos",e.map(({id:o,project:a,title:h,body:r,advice:i=""})=>(0,l.a)(`${a}/${o}`,`${h}
${r.slice(0,600)}
${i}`)).join(`

`)],["Your task (route)",'Give each todo its `bot` with updateTodoItem, or `for: "human"` where only a person can do it. Then finish.']])}function v({goal:e,phase:t,progress:n},o,a){let h=i=>{let s=o?.nodes.get(i);return s?.kind==="task"||s?.kind==="gate"?`${s.kind}: ${(0,g.ka)(s.task,200)}`:s?.kind},r=n.trail.map(({node:i,result:s,approved:c})=>`${i}: ${c?"approved":(0,g.ka)(s??"",300)}`);return d([["Goal",e],["What has happened",(0,l.a)("the project's history",r.join(`
`))],["Your task (repair)",`The project was at ${t}, and its workflow no longer has that node. Give as \`branch\` the number of the node where it should go on, repeating little and skipping nothing. If that is not clear, finish as blocked and say what a person must decide.
${a.map((i,s)=>`${s+1}. ${i} (${h(i)})`).join(`
`)}`]])}function w(e){return e.map(({kind:t,from:n,text:o})=>t==="message"?`${n} says:
${o}`:(0,l.a)(n,o)).join(`

`)}var W=1e3;function y({read:e,signal:t},n){let o=new AbortController,a=performance.now(),{inbox:h}=n,r=h.length,i=new Map;async function s(){if(performance.now()-a<W)return;let c=await e({fetch:!0}).catch(()=>{});if(a=performance.now(),!c)return;i=c.state.jobs;let f=i.get(n.id);f?.status==="running"&&f.claim?.nonce===n.claim?.nonce?h=f.inbox:o.abort()}return{signal:AbortSignal.any([t,o.signal]),look:s,async listen(){await s();let c=h.slice(r);return r+=c.length,w((0,p.g)(c,i))||void 0},heard:()=>r}}0&&(module.exports={a,b,c,d,e,f,g,h});
