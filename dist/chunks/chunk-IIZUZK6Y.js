import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as c,b as m}from"./chunk-LU6EYORA.js";import{k as l}from"./chunk-472Q56SQ.js";import{Y as h}from"./chunk-MNCKN5EQ.js";var f=200;function d(t){return t.flatMap(([n,e])=>e?[`# ${n}

${e}`]:[]).join(`

`)}function g({changed:t,conflicts:n}){let e=t.slice(0,f).map(({path:i,change:p})=>`${p} ${i}`);return t.length>f&&e.push(`and ${t.length-f} more`),[["Files changed so far",e.length>0&&c("the work branch",e.join(`
`))],["Merge conflicts",n.length>0&&`The default branch has moved on. Resolve the conflict markers in these files, keeping what both sides meant:
${n.join(`
`)}`]]}function u(t){return["The previous attempt",t&&`It did not finish. Go on from what it left.
${c("that job",t)}`]}function T(t,n,{contextWindow:e,...r}){let i=n.map(({todo:a,report:o})=>[a.title,a.result,o].filter(Boolean).join(`

`)),p=m(i,e).map((a,o)=>c(n[o]?.todo.id??"",a));return d([["Done before it",p.join(`

`)],...g(r),u(t.setback),["What a person said",t.advice],["Handing in","A text that the todo asks for, such as a spec or a review, goes whole in finish's `report`."],[`Your todo (${t.id})`,`${t.title}

${t.body}`.trim()]])}function v(t,n){let e=l(n);return d([["Bots",e.map(({id:r,description:i})=>`- ${r}: ${i}`).join(`
`)],["Todos",t.map(({id:r,project:i,title:p,body:a,advice:o=""})=>c(`${i}/${r}`,`${p}
${a.slice(0,600)}
${o}`)).join(`

`)],["Your task (route)",'Give each todo its `bot` with updateTodoItem, or `for: "human"` where only a person can do it. Then finish.']])}function x({goal:t,phase:n,progress:e},r,i){let p=o=>{let s=r?.nodes.get(o);return s?.kind==="task"||s?.kind==="gate"?`${s.kind}: ${h(s.task,200)}`:s?.kind},a=e.trail.map(({node:o,result:s,approved:$})=>`${o}: ${$?"approved":h(s??"",300)}`);return d([["Goal",t],["What has happened",c("the project's history",a.join(`
`))],["Your task (repair)",`The project was at ${n}, and its workflow no longer has that node. Give as \`branch\` the number of the node where it should go on, repeating little and skipping nothing. If that is not clear, finish as blocked and say what a person must decide.
${i.map((o,s)=>`${s+1}. ${o} (${p(o)})`).join(`
`)}`]])}function F(t){return t.map(({kind:n,from:e,text:r})=>n==="message"?`${e} says:
${r}`:c(e,r)).join(`

`)}export{d as a,g as b,u as c,T as d,v as e,x as f,F as g};
