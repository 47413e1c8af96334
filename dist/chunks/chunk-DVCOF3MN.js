import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
function r(e){return new TextDecoder().decode(e).replaceAll(`\r
`,`
`)}export{r as a};
