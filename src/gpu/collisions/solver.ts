import { particleCount } from '../../scene/bodies/index.ts';
import { collides, collidingBodies, MAX_NEIGHBOURS } from '../../scene/collisions.ts';
import type { Scene } from '../../scene/schema.ts';
import type { SavedState } from '../../simulation/saved-state.ts';
import { bindBuffers } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { copyOut } from '../device/readback.ts';
import { Uniform } from '../device/uniform.ts';
import type { Partition } from '../particles/partition.ts';
import type { ParticleStore } from '../particles/store.ts';
import { COLLISION_PASSES, loopLayoutOf } from './kernels.ts';
import { readLoads, writeLoads } from './loads.ts';
import { ENTRY_BYTES, SPHERE_BYTES } from './memory.ts';
import { collisionTablesOf } from './tables.ts';

/** A partition whose particles collide. */
interface Part {
  partition: Partition;
  firstIndex: number;
  body: number;
  neighbours: GPUBuffer;
  bindGroup: GPUBindGroup;
}

/** Resolves the collisions between particles, in all partitions at once, after each step. */
export class CollisionSolver {
  /** Those whose particles collide. */
  readonly partitions: readonly Partition[];
  private readonly gpu: GpuContext;
  private readonly store: ParticleStore;
  private readonly uniform: Uniform;
  private readonly spheres: GPUBuffer;
  private readonly grid: GPUBuffer;
  private readonly parts: Part[] = [];
  private readonly count: number;
  /** Where `Grid` has its `travel` and its `words`, in bytes. */
  private readonly offsets: Record<'travel' | 'words', number>;
  private scene: Scene | undefined;

  constructor(gpu: GpuContext, store: ParticleStore, scene: Scene) {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const storage = (label: string, size: number): GPUBuffer =>
      gpu.device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST });
    const bodies = collidingBodies(scene);
    const partitions = store.partitions.filter(({ bodyIndex }) => collides(scene.bodies[bodyIndex]!, scene));
    const { uniforms, structs } = partitions[0]!.kernels.listNeighbours!.shader.layouts();
    const { travel, words } = structs.Grid!.fields;
    const tables = collisionTablesOf(scene);
    this.gpu = gpu;
    this.store = store;
    this.partitions = partitions;
    this.count = particleCount(bodies);
    this.offsets = { travel: travel!.offset, words: words!.offset };
    this.uniform = new Uniform(gpu.device, 'collisions', uniforms.collisions!);
    this.spheres = storage('spheres', SPHERE_BYTES * this.count);
    this.grid = storage('grid', words!.offset + 4 * (tables.buckets + tables.words.length));
    let firstIndex = 0;
    for (const partition of partitions) {
      const neighbours = storage('neighbours', ENTRY_BYTES * MAX_NEIGHBOURS * partition.count);
      const bindGroup = bindBuffers(gpu, 'collisions', [
        this.uniform.buffer,
        this.spheres,
        this.grid,
        neighbours,
      ]);
      const body = collidingBodies({ ...scene, bodies: scene.bodies.slice(0, partition.bodyIndex) }).length;
      this.parts.push({ partition, firstIndex, body, neighbours, bindGroup });
      firstIndex += partition.count;
    }
  }

  update(scene: Scene): void {
    if (scene.bodies === this.scene?.bodies && scene.collisions === this.scene.collisions) return;
    this.scene = scene;
    const { uniforms, buckets, words } = collisionTablesOf(scene);
    this.uniform.write(uniforms);
    // Deno panics on a write of no bytes.
    if (words.length > 0)
      this.gpu.device.queue.writeBuffer(this.grid, this.offsets.words + 4 * buckets, words);
    this.discardLists();
  }

  /** Drops every contact's load. */
  reset(): void {
    const encoder = this.gpu.device.createCommandEncoder();
    for (const { neighbours } of this.parts) encoder.clearBuffer(neighbours);
    this.gpu.device.queue.submit([encoder.finish()]);
    this.discardLists();
  }

  /** Resolves the collisions of the step that has brought the count to `stepsTaken`. */
  submit(stepsTaken: number): void {
    const { device } = this.gpu;
    const { tuning } = this.store;
    const { threads, slots } = loopLayoutOf(tuning);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass({ label: 'collisions' });
    for (const { partition, firstIndex, body } of this.parts)
      partition.bind(pass, 'solveContacts', { count: partition.count, firstIndex, body, stepsTaken });
    for (const { kernel, shared, loops } of COLLISION_PASSES) {
      for (const { partition, bindGroup } of shared ? this.parts.slice(0, 1) : this.parts) {
        const items = kernel === 'scheduleLists' ? 1 : shared ? this.count : partition.count;
        pass.setPipeline(partition.kernels[kernel]!.pipeline());
        pass.setBindGroup(0, partition.bindGroup);
        pass.setBindGroup(1, bindGroup);
        pass.dispatchWorkgroups(Math.ceil(items / (loops ? threads * slots : tuning.workgroupSize)));
      }
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  async save(state: SavedState): Promise<void> {
    await Promise.all(
      this.listsOf(state).map(async ({ copies, firstRow }) => {
        await copyOut(this.gpu, copies);
        readLoads(
          copies.map(({ words }) => words),
          state,
          firstRow,
        );
      }),
    );
  }

  load(state: SavedState): void {
    for (const { copies, firstRow } of this.listsOf(state)) {
      writeLoads(
        copies.map(({ words }) => words),
        state,
        firstRow,
      );
      for (const { source, offset, words } of copies)
        this.gpu.device.queue.writeBuffer(source, offset, words);
    }
    this.discardLists();
  }

  destroy(): void {
    for (const buffer of [
      this.uniform.buffer,
      this.spheres,
      this.grid,
      ...this.parts.map(({ neighbours }) => neighbours),
    ])
      buffer.destroy();
  }

  /** Has the next step build the lists anew. They keep their loads. */
  private discardLists(): void {
    this.gpu.device.queue.writeBuffer(this.grid, this.offsets.travel, Float32Array.of(1e30));
  }

  /** For each partition that a state has rows of: where each entry of their lists is, with room for a copy. */
  private listsOf(state: SavedState): {
    firstRow: number;
    copies: { source: GPUBuffer; offset: number; words: Uint32Array<ArrayBuffer> }[];
  }[] {
    return (state.contactPartners ? this.store.slotsOf(state) : []).map(
      ({ partition, firstSlot, count }) => ({
        firstRow: partition.firstId + firstSlot - state.firstId,
        copies: Array.from({ length: MAX_NEIGHBOURS }, (_, entry) => ({
          source: this.parts.find((part) => part.partition === partition)!.neighbours,
          offset: ENTRY_BYTES * (entry * partition.count + firstSlot),
          words: new Uint32Array(2 * count),
        })),
      }),
    );
  }
}
