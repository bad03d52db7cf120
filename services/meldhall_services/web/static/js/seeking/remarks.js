/** What each seat at this page's table has just said. @type {Map<number, string>} */
export const remarks = new Map();
