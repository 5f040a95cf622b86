// `tenterhook install` puts the real values in place of this file.
export const SETTINGS = {
  protocol: 0,
  /** @type {string | null} */
  program: null,
  slowSeconds: 0,
  /** @type {Record<string, {description: string, template: string}>} */
  commands: {},
};
