// The page's other scripts have no types, and are not checked. Whatever is imported from them may be anything.
declare module "*.js";
