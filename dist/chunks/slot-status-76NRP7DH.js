import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{c as i}from"./chunk-RAEW7RBQ.js";import{p as r}from"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";var g=async()=>{let{capacity:o,holders:t,waiting:n}=await i(),s=(a,m)=>m.map(({label:c,pid:p,since:l})=>[a,c,`process ${p}`,`since ${l}`]),e=r([...s("running",t),...s("waiting",n)]);return{text:`Slots in use: ${t.length} of ${o}.
${e}`.trimEnd(),data:{capacity:o,holders:t,waiting:n}}};export{g as showSlots};
