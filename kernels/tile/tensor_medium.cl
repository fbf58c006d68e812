// The matrix tile for tensor cores that keeps 64 × 32 sums in each warp. Warps read their operands
// straight through the cache, where the windows of a convolution overlap, and never wait for each other.
#define WARP_DOWN 4
#define WARP_ACROSS 2
#define WARP_BLOCKS (WARP_DOWN * WARP_ACROSS)

typedef struct {
    Operand a[WARP_DOWN], b[WARP_ACROSS];
} WarpStep;

INLINE void add_step(Sums* sums, const WarpStep* step, uint across) {
    UNROLL for (uint i = 0; i < 2 * WARP_BLOCKS; ++i) {
        const uint block = i % WARP_BLOCKS;
        if (block % WARP_ACROSS < across) {
            add_product(sums + block, step->a[block / WARP_ACROSS], step->b[block % WARP_ACROSS],
                        i / WARP_BLOCKS);
        }
    }
}

INLINE void finish_blocks(const Context* c, const Op* op, Tile tile, uint row, uint column, uint across,
                          const Fragment* results) {
    UNROLL_IF_KNOWN for (uint first = 0; first < WARP_BLOCKS; first += BLOCKS_IN_FLIGHT) {
        Share shares[BLOCKS_IN_FLIGHT];
        UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
            shares[i] = prepare_share(c, op, tile, row + (first + i) / across * PANEL,
                                      column + (first + i) % across * PANEL, true);
        }
        UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
            finish_share(c, op, shares + i, results[first + i]);
        }
    }
}

INLINE void finish_blocks_of_pixels(const Context* c, const Op* op, Tile tile, uint row, uint column,
                                    const Fragment* results) {
    const bool along = a_runs_along_depth(op);
    UNROLL_IF_KNOWN for (uint i = 0; i < 2 * WARP_ACROSS; ++i) {
        const uint mine = column + i / 2 * PANEL + ITEM % 4 * 4;
        if (mine < tile.column_end) {
            float4 sums[WARP_DOWN];
            UNROLL for (uint pixel = 0; pixel < WARP_DOWN; ++pixel) {
                const Fragment result = results[pixel * WARP_ACROSS + i / 2];
                sums[pixel] = i % 2 ? result.second : result.first;
            }
            finish_windows(c, op, row + first_line(along, ITEM % WARP) + i % 2 * line_gap(along), mine, sums);
        }
    }
}

typedef struct {
    Place a[WARP_DOWN][PLACES_SEEN], b[WARP_ACROSS][PLACES_SEEN];
} Places;

// Steps past the depth repeat the last, and are not used.
INLINE Places places_at(const Context* c, const Op* op, uint row, uint column, uint step) {
    const Origin origin = origin_of(op, row);
    const uint k = existing_block(step * PANEL, op->depth);
    const bool a_along = a_runs_along_depth(op), b_along = b_runs_along_depth(op);
    Places places;
    UNROLL for (uint seen = 0; seen < PLACES_SEEN; ++seen) {
        const uint a_quad = 4 * QUAD_SEEN(seen, reading_of_a(op)),
                   b_quad = 4 * QUAD_SEEN(seen, reading_of_b(op));
        UNROLL for (uint i = 0; i < WARP_DOWN; ++i) {
            const uint line = has_windows(op) ? row / QUAD_ROWS * QUAD_ROWS + i * PANEL
                                              : existing_block(row + i * PANEL, op->rows);
            places.a[i][seen] =
                place_in_a(c, op, origin, line + (a_along ? 0 : a_quad), k + (a_along ? a_quad : 0));
        }
        UNROLL for (uint j = 0; j < WARP_ACROSS; ++j) {
            const uint line = existing_block(column + j * PANEL, op->columns);
            places.b[j][seen] =
                place_in_b(c, op, origin, line + (b_along ? 0 : b_quad), k + (b_along ? b_quad : 0));
        }
    }
    return places;
}

INLINE Operand fetch_from(const Context* c, const Place* places, Reading reading) {
    uint offsets[PLACES_SEEN];
    UNROLL for (uint seen = 0; seen < PLACES_SEEN; ++seen) {
        offsets[seen] = offset_of(places[seen]);
    }
    return fetch_scattered_operand(c->memory, offsets, reading);
}

INLINE WarpStep fetch_medium(const Context* c, const Op* op, const Places* places) {
    WarpStep step;
    UNROLL for (uint i = 0; i < WARP_DOWN; ++i) {
        step.a[i] = fetch_from(c, places->a[i], reading_of_a(op));
    }
    UNROLL for (uint j = 0; j < WARP_ACROSS; ++j) {
        step.b[j] = fetch_from(c, places->b[j], reading_of_b(op));
    }
    return step;
}

INLINE WarpStep arrived_step(const Op* op, WarpStep step) {
    UNROLL for (uint i = 0; i < WARP_DOWN; ++i) {
        step.a[i] = arrived(step.a[i], reading_of_a(op));
    }
    return step;
}

// A step's operands load while the step before it is multiplied, and its places one step earlier. No
// more can be under way, since a warp waits for all its loads at once. The branches keep the assembler
// from putting them off, or from waiting for them early.
INLINE void sum_medium(const Context* c, const Op* any, uint kind, uint row, uint column, uint split,
                       Sums* sums) {
    Op op = *any;
    op.kind = kind;
    const uint splits = 1U << op.split_shift, steps = divide_up(op.depth, PANEL);
    const Places first = places_at(c, &op, row, column, split);
    Places later = places_at(c, &op, row, column, split + splits);
    WarpStep now = arrived_step(&op, fetch_medium(c, &op, &first));
    ROLLED for (uint step = split; step < steps; step += splits) {
        WarpStep next = {0};
        if (step + splits < steps) {
            next = fetch_medium(c, &op, &later);
            later = places_at(c, &op, row, column, step + 2 * splits);
        }
        add_step(sums, &now, IS_KNOWN && op.columns <= PANEL ? 1 : WARP_ACROSS);
        if (step + splits >= steps) {
            break;
        }
        now = arrived_step(&op, next);
    }
}

INLINE void multiply_medium(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(op->tile_columns, WARP_ACROSS * PANEL), splits = 1U << op->split_shift;
    const uint units = across * divide_up(op->tile_rows, QUAD_ROWS) * splits;
    const uint warp = ITEM / WARP, split = warp & (splits - 1);
    ROLLED for (uint first = 0; first < units; first += WARPS) {
        const uint unit = (first + warp) >> op->split_shift;
        const uint row = tile.row + unit / across * QUAD_ROWS,
                   column = tile.column + unit % across * WARP_ACROSS * PANEL;
        const bool busy = row < tile.row_end && column < tile.column_end;
        Sums sums[WARP_BLOCKS];
        UNROLL for (uint i = 0; i < WARP_BLOCKS; ++i) {
            sums[i] = no_sums();
        }
        if (busy && op->kind == OP_FORWARD) {
            sum_medium(c, op, OP_FORWARD, row, column, split, sums);
        } else if (busy && op->kind == OP_BACKWARD) {
            sum_medium(c, op, OP_BACKWARD, row, column, split, sums);
        } else if (busy) {
            sum_medium(c, op, OP_GRADIENT, row, column, split, sums);
        }
        const float amends = TRUNCATION_AMENDS * TRUNCATION_AMENDS;
        Fragment results[WARP_BLOCKS];
        UNROLL for (uint i = 0; i < WARP_BLOCKS; ++i) {
            results[i] =
                rows_of_result(sums[i].line[0] * amends, sums[i].line[1] * amends, b_runs_along_depth(op));
        }
        UNROLL_IF_KNOWN for (uint i = 0; i < WARP_BLOCKS; ++i) {
            if (splits > 1 && i % WARP_ACROSS * PANEL < op->columns) {
                results[i] = add_splits(c, results[i], split, splits);
            }
        }
        if (busy && split == 0 && has_windows(op)) {
            finish_blocks_of_pixels(c, op, tile, row, column, results);
        } else if (busy && split == 0) {
            finish_blocks(c, op, tile, row, column, WARP_ACROSS, results);
        }
    }
}
