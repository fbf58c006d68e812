#pragma once

#include "studio/microscope.h"

#include <QAbstractTableModel>

namespace epochscope::studio {

/// The numbers of one stage of the microscope.
class StageTable : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Null empties it. A table of the same shape keeps its selection.
    void show(std::shared_ptr<const Microscope> scope, std::size_t stage) {
        const auto shapeOf = [](const Microscope::Stage& shown) {
            return std::tie(shown.node, shown.figures, shown.rows);
        };
        if (m_scope && scope && shapeOf(m_stage) == shapeOf(scope->stages()[stage])) {
            m_scope = std::move(scope);
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
            return;
        }
        beginResetModel();
        m_scope = std::move(scope);
        m_stage = m_scope ? m_scope->stages()[stage] : Microscope::Stage();
        endResetModel();
    }

    [[nodiscard]] Cell cellAt(int row, int column) const {
        return {m_stage.node, m_stage.figures.at(column), static_cast<std::size_t>(row)};
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        // A view's header keeps a record for every row.
        constexpr std::size_t mostRows = 300'000;
        return parent.isValid() ? 0 : static_cast<int>(std::min(m_stage.rows, mostRows));
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_stage.figures.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::TextAlignmentRole) {
            return int{Qt::AlignRight | Qt::AlignVCenter};
        }
        return role == Qt::DisplayRole && index.isValid()
                   ? Microscope::numberText(m_scope->value(cellAt(index.row(), index.column())))
                   : QVariant();
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole || !m_scope) {
            return {};
        }
        return orientation == Qt::Horizontal ? m_scope->figureName(cellAt(0, section))
                                             : m_scope->rowName(cellAt(section, 0));
    }

private:
    std::shared_ptr<const Microscope> m_scope;
    Microscope::Stage m_stage;
};

} // namespace epochscope::studio
