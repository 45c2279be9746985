// Compares Node's version with an `engines` range. The semver package cannot do it, as this runs before any install.

/**
 * Splits a range such as `^20.19.0 || >=24.0.0` into its alternatives.
 * @param {string} range
 * @returns {{ major: number, minor: number, allowsLaterMajors: boolean }[]}
 */
function parseRange(range) {
  return range.split('||').map((alternative) => {
    const parts = /^(\^|>=)(\d+)\.(\d+)\.0$/.exec(alternative.trim());
    if (!parts) throw new Error(`engines.node: found ${range}; allowed: ^x.y.0 and >=x.y.0, joined by ||`);
    return { major: Number(parts[2]), minor: Number(parts[3]), allowsLaterMajors: parts[1] === '>=' };
  });
}

/** @type {(version: string, range: string) => boolean} */
export function satisfies(version, range) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return parseRange(range).some((oldest) =>
    major === oldest.major ? minor >= oldest.minor : major > oldest.major && oldest.allowsLaterMajors,
  );
}

/** @type {(range: string) => string} */
export function describeRange(range) {
  const alternatives = parseRange(range).map(
    ({ major, minor, allowsLaterMajors }) =>
      `${major}${minor ? `.${minor}` : ''}${allowsLaterMajors ? ' or later' : `+ in ${major}.x`}`,
  );
  return alternatives.join(', ').replace(/, (?!.*, )/, ', or ');
}

/**
 * Ends the process with one line if this Node is outside the range.
 * @param {string} range
 */
export function requireNode(range) {
  const version = process.versions.node;
  if (satisfies(version, range)) return;
  console.error(
    `error: Halftwist needs Node ${describeRange(range)}, and this is ${version}. See https://nodejs.org`,
  );
  process.exit(1);
}
