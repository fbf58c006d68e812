// Chooses among the tiles for tensor cores.
INLINE void multiply(const Context* c, const Op* op, Tile tile) {
    if (op->block_rows == PANEL) {
        multiply_small(c, op, tile);
        return;
    }
    if (op->block_rows == QUAD_ROWS) {
        multiply_medium(c, op, tile);
        return;
    }
    // A task has one large tile, unless one work-group does everything.
    const uint side = TILE_BLOCKS * PANEL, across = divide_up(op->tile_columns, side);
    ROLLED for (uint i = 0; i < across * divide_up(op->tile_rows, side); ++i) {
        const Tile part = {tile.row + i / across * side, tile.row_end, tile.column + i % across * side,
                           tile.column_end};
        multiply_large(c, op, part);
    }
}
