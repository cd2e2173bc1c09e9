// What the tests of the demo type, and its amounts reckoned in pence.

export const PASSWORD = 'andromeda-31';
export const ADDRESS = { 'Full name': 'Vera Lindqvist', Street: 'Observatory Lane', Town: 'Kielder' };

/** @param {string} text such as "£12.50" */
export const pence = text => Number(text.replace(/\D/g, ''));

/** @param {number} amount in pence */
export const pounds = amount => `£${(amount / 100).toFixed(2)}`;

/** @param {string[]} texts */
export const sum = texts => texts.reduce((total, text) => total + pence(text), 0);

/** @param {string[]} texts */
export const ascending = texts => texts.map(pence).every((amount, at, all) => at === 0 || all[at - 1] <= amount);
