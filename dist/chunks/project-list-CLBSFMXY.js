import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{d as e,k as p,s}from"./chunk-DZX3TD2X.js";import"./chunk-MNCKN5EQ.js";import"./chunk-VL46VI5R.js";import"./chunk-ZUFGXFEK.js";var i=async m=>{let{snapshot:o,source:t}=await p(m),r=[...o.state.projects.values()];return{text:`${s(r)||"There is no project yet."}

Read from ${t}.`,data:{source:t,projects:r.map(e)},findings:o.problems}};export{i as projectList};
