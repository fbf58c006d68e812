#pragma once

#include "project/design.h"
#include "samples/dataset.h"

#include <QAbstractTableModel>

namespace epochscope::studio {

/// A table's columns, one to a row, with what was guessed about each.
class ColumnModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Field : std::uint8_t { Name, Type, Use, Histogram, Values, Missing, Remark, Fields };

    /// One thing that can be said about a column, and the source that results.
    struct Option {
        QString label;
        QString help;
        bool isCurrent = false;
        DataSource source;
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setDataset(std::shared_ptr<const Dataset> dataset);
    [[nodiscard]] const ColumnFacts& factsAt(const QModelIndex& index) const;
    /// None for a cell that is no guess.
    [[nodiscard]] std::vector<Option> optionsAt(const QModelIndex& index, const DataSource& source) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] std::string keyOf(std::size_t column) const { return m_dataset->survey.keyOf(column); }
    [[nodiscard]] std::vector<Option> roleOptions(std::size_t column, const DataSource& source) const;

    std::shared_ptr<const Dataset> m_dataset;
};

} // namespace epochscope::studio
