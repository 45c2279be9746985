import { Command } from 'commander';
import { formatTable } from '../../core/text-table.ts';
import { historyFigure } from '../../figures/history-figure.ts';
import { extensionOf } from '../../io/export.ts';
import { historyCsv, historyDocument } from '../../io/history-file.ts';
import { provenanceOf, svgWithProvenance } from '../../io/provenance.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { ENERGY_NOTE, historyOf, requireHistoryScene, type History } from '../../lab/history.ts';
import { percent } from '../../lab/statistics.ts';
import { withNamedBackend } from '../support/backends.ts';
import { requireOutputs, SWEEP_EXTENSIONS, writeResult } from '../support/lab-files.ts';
import { printWarnings } from '../support/lab-reports.ts';
import { outOption, withSceneOptions, type LabOptions } from '../support/options.ts';
import { print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

/** The table has every fourth row, which is one for each doubling of the time, and the last. */
function historyTable({ rows }: History): string {
  const shown = rows.filter(({ time }, at) => Number.isInteger(Math.log2(time)) || at === rows.length - 1);
  const table = formatTable([
    ['time (s)', 'flying', 'energy error (m²/s²): median', '90%', 'greatest'],
    ...shown.map(({ time, flying = 1, energyError }) => [
      String(Number(time.toPrecision(4))),
      percent(flying),
      ...(['median', 'p90', 'max'] as const).map((key) => energyError?.[key].toExponential(1) ?? ''),
    ]),
  ]);
  return `${table}\n${ENERGY_NOTE}`;
}

async function history(source: string, options: LabOptions): Promise<void> {
  const { out = [], json } = options;
  const scene = requireHistoryScene(await loadScene(source, options));
  requireOutputs(out, SWEEP_EXTENSIONS);
  await withNamedBackend(options, async (backend) => {
    const result = await withProgress(`Flying on ${backend.adapter}`, (onProgress) =>
      historyOf(backend, scene, { onProgress }),
    );
    const provenance = await provenanceOf(resultSourceOf(backend), scene);
    const text = JSON.stringify(historyDocument(resultSourceOf(backend), result), null, 2);
    const writers: Record<string, () => string> = {
      '.csv': () => historyCsv(result),
      '.json': () => `${text}\n`,
      '.svg': () => svgWithProvenance(historyFigure(result), provenance),
    };
    try {
      for (const name of out)
        await writeResult({ name, chunks: [writers[extensionOf(name)]!()] }, provenance, false);
    } finally {
      print(json ? text : historyTable(result));
      printWarnings(result.warnings);
    }
  });
}

export const historyCommand = withSceneOptions(
  new Command('history')
    .description('report the flight times, the share still flying and the energy error against time')
    .addOption(outOption('write .csv, .json or an .svg plot')),
).action(history);
