import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as e,h as p,n as s}from"./chunk-VBM3NT4L.js";import"./chunk-WSDRMU2S.js";import"./chunk-5MZ25IFS.js";var i=async m=>{let{snapshot:o,source:t}=await p(m),r=[...o.state.projects.values()];return{text:`${s(r)||"There is no project yet."}

Read from ${t}.`,data:{source:t,projects:r.map(e)},findings:o.problems}};export{i as projectList};
