import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{fileURLToPath as o}from"node:url";var r=o(new URL("../..",import.meta.url));export{r as a};
