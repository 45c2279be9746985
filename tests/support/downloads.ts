import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { POLLING } from './page.ts';

/** Drives an open page's Files dialog. `names` lists every download so far. */
export function filesOf({ page, text }) {
  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  const dialog = page.locator('#files');
  const names = () => downloads.map((download) => download.suggestedFilename());

  async function begin(kind: string, fields: Record<string, string> = {}) {
    if (!(await dialog.isVisible())) await page.locator('#open-files').click();
    await dialog.getByRole('radio', { name: kind, exact: true }).check();
    for (const [id, value] of Object.entries(fields))
      await page.locator(`#files-${id}`)[id === 'format' ? 'selectOption' : 'fill'](value);
    await dialog.getByRole('button', { name: 'Save' }).click();
  }
  async function outcome() {
    await dialog.getByRole('button', { name: 'Save' }).waitFor();
    return text('files-status');
  }
  async function read(name: string) {
    await expect.poll(names, POLLING).toContain(name);
    return readFileSync(await downloads[names().lastIndexOf(name)].path());
  }
  return {
    names,
    begin,
    outcome,
    read,
    save: async (kind: string, fields = {}) => {
      downloads.length = 0;
      await begin(kind, fields);
      const status = await outcome();
      expect(status).toMatch(/^Saved /);
      return read(/^Saved (\S+\w)/.exec(status)[1]);
    },
    close: () => dialog.getByRole('button', { name: 'Close' }).click(),
    /** Drops a file on the page, and any others with it. */
    drop: (name: string, contents: string | Buffer, others: Record<string, string | Buffer> = {}) =>
      page.evaluate(
        (files) => {
          const dataTransfer = new DataTransfer();
          for (const [called, base64] of files)
            dataTransfer.items.add(
              new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], called),
            );
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        },
        Object.entries({ [name]: contents, ...others }).map(([called, bytes]) => [
          called,
          Buffer.from(bytes).toString('base64'),
        ]),
      ),
  };
}
