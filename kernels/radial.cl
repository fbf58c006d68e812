// Radial basis functions: exp(z), with z = -‖x - centre‖² / (2 width²). A neuron's column of weights is
// its centre, then the logarithm of its width.

INLINE Vec inverse_variance(const Context* c, const Op* op, uint inputs, uint column) {
    return exp(-2.0f * load(cell(c, op->b, inputs, column)));
}

INLINE Vec squared_distance(const Context* c, const Op* op, uint inputs, uint row, uint column) {
    Vec sums = 0.0f;
    ROLLED for (uint i = 0; i < inputs; ++i) {
        const Vec offset = *cell(c, op->a, row, i) - load(cell(c, op->b, i, column));
        sums = fma(offset, offset, sums);
    }
    return sums;
}

INLINE void radiate(const Context* c, const Op* op, Tile tile) {
    FOR_MY_COLUMNS (column, op, tile) {
        const Vec steepness = -0.5f * inverse_variance(c, op, op->depth - 1, column);
        FOR_MY_ROWS (row, op, tile) {
            const Vec z = steepness * squared_distance(c, op, op->depth - 1, row, column);
            const Vec values = op->function == ACTIVATION_LINEAR ? z : exp(z);
            store_outputs(c, op, row, column, values, values);
        }
    }
}

INLINE void unradiate(const Context* c, const Op* op, Tile tile) {
    FOR_MY_ROWS (row, op, tile) {
        FOR_MY_COLUMNS (column, op, tile) {
            const Vec inputs = load(cell(c, op->targets, row, column));
            Vec sums = 0.0f;
            ROLLED for (uint unit = 0; unit < op->depth; ++unit) {
                float centre[VEC];
                UNROLL for (uint i = 0; i < VEC; ++i) {
                    centre[i] = *cell(c, op->b, column + i, unit);
                }
                const float pull =
                    *cell(c, op->a, row, unit) * exp(-2.0f * *cell(c, op->b, op->columns, unit));
                sums = fma((Vec)(pull), vload_vec(0, centre) - inputs, sums);
            }
            finish_way_back(c, op, row, column, prepare_way_back(c, op, row, column),
                            padded(sums, column, op->columns, 0.0f));
        }
    }
}

INLINE void sum_radial_gradient(const Context* c, const Op* op, Tile tile) {
    const uint inputs = op->rows - 1;
    FOR_MY_ROWS (row, op, tile) {
        FOR_MY_COLUMNS (column, op, tile) {
            const Vec centre = load(cell(c, op->b, row, column));
            Vec sums = 0.0f;
            ROLLED for (uint sample = 0; sample < c->pass.rows; ++sample) {
                const Vec lever = row < inputs ? *cell(c, op->a, sample, row) - centre
                                               : squared_distance(c, op, inputs, sample, column);
                sums = fma(load(cell(c, op->slopes, sample, column)), lever, sums);
            }
            finish_slice(c, op, row, column, sums * inverse_variance(c, op, inputs, column));
        }
    }
}
