package io.tieout.engine.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.TableList;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables of one side of a suite, of which {@link TablePairing} claims each at most once. */
final class SchemaListing {
  private static final Pattern QUALIFIED_NAME =
      Pattern.compile("(\"(?:[^\"]|\"\")*\"|[^.\"]+)\\.(.+)");

  final TableList tables;
  private final SourceText connection;
  private final Map<String, ListedTable> tablesByName = new LinkedHashMap<>();
  private final Set<String> claimedNames = new HashSet<>();

  SchemaListing(SourceText connection, TableList tables) {
    this.connection = connection;
    this.tables = tables;
    tables.tables.forEach(table -> tablesByName.put(table.name, table));
  }

  static SchemaListing fetch(WorkerClient client, Suite.SchemaReference side) {
    return new SchemaListing(
        side.connection,
        client.request(
                id -> new Task.ListTables(id, side.connection, side.schema), Reply.Tables.class)
            .tables);
  }

  List<String> getNames() {
    return List.copyOf(tablesByName.keySet());
  }

  List<String> getUnclaimedNames() {
    return getNames().stream().filter(name -> !claimedNames.contains(name)).collect(toList());
  }

  ListedTable getTable(String name) {
    return requireNonNull(tablesByName.get(name));
  }

  /** Claims the table that {@code name} matches as a column's name would, and returns its name. */
  Optional<String> claimTable(String name) {
    List<String> names = getNames();
    int index = IdentifierMatcher.indexOf(name, names);
    if (index < 0) {
      return Optional.empty();
    }
    claimedNames.add(names.get(index));
    return Optional.of(names.get(index));
  }

  /** Returns {@code template} with the listed table {@code name}. */
  Dataset createDataset(Dataset template, String name) {
    claimedNames.add(name);
    return template.withTable(SourceText.of(qualifyName(quoteName(name))));
  }

  /**
   * Returns the dataset of the entry {@code entryName} of {@code tables}, and claims the table that
   * it reads or replaces. Empty if the entry states no table, and the schema has none of its name.
   */
  Optional<Dataset> resolveDataset(Dataset template, SourceText entryName) {
    SourceText table = template.table;
    if (template.query != null) {
      claimTable(entryName.text);
      return Optional.of(template);
    }
    if (!template.connection.text.equals(connection.text)) {
      claimTable(entryName.text);
      return Optional.of(table == null ? template.withTable(entryName) : template);
    }
    if (table == null) {
      return claimTable(entryName.text).map(name -> createDataset(template, name));
    }
    Matcher qualified = QUALIFIED_NAME.matcher(table.text);
    if (tablesByName.containsKey(table.text) || !qualified.matches()) {
      claimExactly(unquoteName(table.text));
      return Optional.of(template.withTable(new SourceText(qualifyName(table.text), table.line)));
    }
    // A table of another schema replaces the table that has the entry's name.
    boolean inSchema = unquoteName(qualified.group(1)).equalsIgnoreCase(tables.schema);
    claimExactly(inSchema ? unquoteName(qualified.group(2)) : entryName.text);
    return Optional.of(template);
  }

  /** The database resolves a stated table, and ignores at most its letter case. */
  private void claimExactly(String name) {
    Stream.concat(
            Stream.of(name).filter(tablesByName::containsKey),
            getNames().stream().filter(name::equalsIgnoreCase))
        .findFirst()
        .ifPresent(claimedNames::add);
  }

  private String qualifyName(String name) {
    return tables.schema == null ? name : quoteName(tables.schema) + "." + name;
  }

  private static String quoteName(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The unquoted name of the table {@code name}, without its schema. */
  static String getSimpleName(String name) {
    Matcher qualified = QUALIFIED_NAME.matcher(name);
    return unquoteName(qualified.matches() ? qualified.group(2) : name);
  }

  static String unquoteName(String name) {
    String quote = name.substring(0, 1);
    return name.matches("(?s)\".*\"|`.*`")
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }
}
