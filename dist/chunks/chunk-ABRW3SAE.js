import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{existsSync as i,mkdirSync as f,writeFileSync as o}from"node:fs";import{join as e}from"node:path";function a(r,{bare:n}){if(i(e(r,"HEAD")))return!1;for(let t of["objects","refs","info"])f(e(r,t),{recursive:!0});return o(e(r,"config"),`[core]
	repositoryformatversion = 0
	bare = ${n}
`),o(e(r,"HEAD"),`ref: refs/heads/main
`),!0}export{a};
