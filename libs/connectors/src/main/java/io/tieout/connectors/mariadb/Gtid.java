package io.tieout.connectors.mariadb;

import static java.util.stream.Collectors.toList;

import io.tieout.core.replication.LogPosition;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A MariaDB global transaction id. */
final class Gtid {
  private static final Pattern FORMAT = Pattern.compile("(\\d+)-(\\d+)-(\\d+)");

  final String domain;
  final String server;
  final long sequence;

  private Gtid(MatchResult parts) {
    domain = parts.group(1);
    server = parts.group(2);
    sequence = Long.parseUnsignedLong(parts.group(3));
  }

  /** Parses a list such as {@code 0-1-17,2-5-3}. */
  static List<Gtid> parseList(String text) {
    return FORMAT.matcher(text).results().map(Gtid::new).collect(toList());
  }

  /** The server is part of the log's name, since unrelated servers all use domain 0. */
  LogPosition toPosition(long offset) {
    return new LogPosition("gtid " + domain + "-" + server, offset);
  }
}
