#include "studio/column_model.h"

#include <QCoreApplication>
#include <QLocale>

namespace epochscope::studio {
namespace {

QString translated(const char* text) {
    return QCoreApplication::translate("Settings", text);
}

} // namespace

void ColumnModel::setDataset(std::shared_ptr<const Dataset> dataset) {
    beginResetModel();
    m_dataset = std::move(dataset);
    endResetModel();
}

const ColumnFacts& ColumnModel::factsAt(const QModelIndex& index) const {
    return m_dataset->survey.columns.at(index.row());
}

int ColumnModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_dataset ? 0 : static_cast<int>(m_dataset->survey.columns.size());
}

int ColumnModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : Fields;
}

QVariant ColumnModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const QStringList titles{tr("Column"), tr("Type"),    tr("Role"), tr("Distribution"),
                             tr("Values"), tr("Missing"), tr("Note")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

QVariant ColumnModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || role != Qt::DisplayRole) {
        return {};
    }
    const ColumnFacts& facts = factsAt(index);
    const bool isGroup = std::ranges::count(m_dataset->survey.groups, index.row()) > 0;
    switch (index.column()) {
    case Name:
        return QString::fromStdString(keyOf(index.row())).simplified();
    case Type:
        return translated(describe(facts.type).label);
    case Use:
        return translated(describe(facts.role).label) + (isGroup ? tr(", group") : QString());
    case Values:
        return QString::fromStdString(facts.range).simplified();
    case Missing:
        return QLocale().toString(qulonglong{facts.missing});
    case Remark:
        return QString::fromStdString(facts.remark);
    default:
        return {};
    }
}

std::vector<ColumnModel::Option> ColumnModel::roleOptions(std::size_t column,
                                                          const DataSource& source) const {
    const Survey& survey = m_dataset->survey;
    const auto keysWithout = [&](const std::vector<std::size_t>& columns) {
        std::vector<std::string> keys;
        for (const std::size_t other : columns) {
            if (other != column) {
                keys.push_back(keyOf(other));
            }
        }
        return keys;
    };
    const ColumnFacts& facts = survey.columns[column];
    std::vector<Option> options;
    for (const Role role : {Role::Input, Role::Ignored, Role::Target}) {
        DataSource& edited =
            options
                .emplace_back(Option{translated(describe(role).label), translated(describe(role).help),
                                     facts.role == role, source})
                .source;
        edited.targets = role == Role::Target ? std::vector{keyOf(column)} : keysWithout(survey.targets);
        edited.columns[keyOf(column)].role = role == Role::Target ? std::nullopt : std::optional(role);
        edited.task = role == Role::Target || edited.targets.empty() ? Task::Automatic : edited.task;
    }
    if (!survey.classifies && facts.type == ColumnType::Number && facts.role != Role::Target) {
        DataSource& edited = options
                                 .emplace_back(Option{tr("Another target"),
                                                      tr("One network predicts them all."), false, source})
                                 .source;
        edited.targets = keysWithout(survey.targets);
        edited.targets.push_back(keyOf(column));
    }
    const bool isGroup = std::ranges::count(survey.groups, column) > 0;
    DataSource& grouped =
        options
            .emplace_back(Option{tr("Group for the split"),
                                 tr("Rows with the same value stay on one side of the split."), isGroup,
                                 source})
            .source;
    grouped.groups = keysWithout(survey.groups);
    if (!isGroup) {
        grouped.groups.push_back(keyOf(column));
    }
    return options;
}

std::vector<ColumnModel::Option> ColumnModel::optionsAt(const QModelIndex& index,
                                                        const DataSource& source) const {
    if (index.column() == Use) {
        return roleOptions(index.row(), source);
    }
    const ColumnFacts& facts = factsAt(index);
    const std::string key = keyOf(index.row());
    std::vector<Option> options;
    for (std::size_t i = 0; index.column() == Type && i < choicesOf(ColumnType{}).size(); ++i) {
        const auto type = static_cast<ColumnType>(i);
        options.push_back(
            {translated(describe(type).label), translated(describe(type).help), facts.type == type, source});
        options.back().source.columns[key].type = type;
    }
    for (const bool keeps : {false, true}) {
        if (index.column() == Missing && facts.sentinel) {
            options.push_back(
                {(keeps ? tr("%1 is a real value") : tr("%1 means missing")).arg(*facts.sentinel),
                 tr("It is repeated, and lies far from the column's other values."),
                 facts.keepsSentinel == keeps, source});
            options.back().source.columns[key].keepsSentinel = keeps;
        }
    }
    return options;
}

} // namespace epochscope::studio
