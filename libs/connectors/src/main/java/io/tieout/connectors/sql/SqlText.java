package io.tieout.connectors.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.core.error.Suggestion;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Sanitizes a job's SQL fragment for use inside a larger statement, and binds its variables. */
public final class SqlText {
  private final SqlSyntax syntax;
  private final List<Variable> variables;

  public SqlText(SqlSyntax syntax, List<Variable> variables) {
    this.syntax = syntax;
    this.variables = variables;
  }

  /** Strips comments and trailing semicolons. The result cannot end its enclosing statement. */
  public SourceText sanitize(SourceText sql) {
    List<String> tokens = tokenize(sql);
    while (!tokens.isEmpty()
        && (tokens.get(tokens.size() - 1).isBlank() || tokens.get(tokens.size() - 1).equals(";"))) {
      tokens.remove(tokens.size() - 1);
    }
    if (tokens.contains(";")) {
      throw sql.toError(
          "SQL in a job must be a single query or expression, but this contains a `;`.");
    }
    int depth = 0;
    for (int i = 0; i < tokens.size() && depth >= 0; i++) {
      depth += tokens.get(i).equals("(") ? 1 : tokens.get(i).equals(")") ? -1 : 0;
    }
    if (depth != 0) {
      throw sql.toError("The parentheses of `" + sql + "` do not match.");
    }
    return new SourceText(String.join("", tokens).strip(), sql.line);
  }

  /** The clean text with a literal in place of each {@code :name}. */
  public String bindVariables(SourceText sql) {
    StringBuilder bound = new StringBuilder();
    for (String token : tokenize(sanitize(sql))) {
      boolean variable = token.length() > 1 && token.charAt(0) == ':' && token.charAt(1) != ':';
      bound.append(variable ? toLiterals(token.substring(1), sql) : token);
    }
    return bound.toString();
  }

  /** The names and keywords outside quotes, in lower case. */
  public Set<String> getTokenSet(SourceText sql) {
    return tokenize(sql).stream().map(token -> token.toLowerCase(Locale.ROOT)).collect(toSet());
  }

  private String toLiterals(String name, SourceText sql) {
    for (Variable variable : variables) {
      if (variable.name.equals(name)) {
        if (variable.values.isEmpty()) {
          throw sql.toError("The variable `" + name + "` is an empty list.");
        }
        // The space keeps a word before the variable from becoming a string's prefix.
        return " " + variable.values.stream().map(syntax::toLiteral).collect(joining(", "));
      }
    }
    List<String> names = variables.stream().map(variable -> variable.name).collect(toList());
    throw sql.toError(
        String.format(
            "The variable `%1$s` has no value: add it under `variables`, or pass --var %1$s=VALUE.%2$s",
            name, Suggestion.suggestName(name, names)));
  }

  /** Quoted text, words, variables, {@code ::} and single characters. A comment becomes a space. */
  List<String> tokenize(SourceText source) {
    String sql = source.text;
    List<String> tokens = new ArrayList<>();
    int pos = 0;
    while (pos < sql.length()) {
      int comment = syntax.skipComment(sql, pos);
      int end = comment == pos ? syntax.skipQuoted(sql, pos) : comment;
      if (end < 0) {
        throw source.toError("A quote or comment in `" + source + "` is never closed.");
      }
      end = end > pos ? end : skipUnquoted(sql, pos);
      tokens.add(comment > pos ? " " : sql.substring(pos, end));
      pos = end;
    }
    return tokens;
  }

  private static int skipUnquoted(String sql, int pos) {
    if (sql.startsWith("::", pos)) {
      return pos + 2;
    }
    char c = sql.charAt(pos);
    // A colon that follows a name or number, as in a[1:n], starts no variable.
    boolean variable =
        c == ':'
            && pos + 1 < sql.length()
            && (Character.isLetter(sql.charAt(pos + 1)) || sql.charAt(pos + 1) == '_')
            && (pos == 0 || !SqlSyntax.isNamePart(sql.charAt(pos - 1)));
    int end = pos + 1;
    while ((variable || (c != '$' && SqlSyntax.isNamePart(c)))
        && end < sql.length()
        && SqlSyntax.isNamePart(sql.charAt(end))) {
      end++;
    }
    return end;
  }
}
