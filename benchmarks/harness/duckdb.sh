# DuckDB as a peer, through its JDBC driver. Its memory is not limited.

duckdb_version=1.4.4.0
mvn -B -ntp -q -N -f "$root/pom.xml" org.apache.maven.plugins:maven-dependency-plugin:3.3.0:copy \
  -Dartifact=org.duckdb:duckdb_jdbc:$duckdb_version -DoutputDirectory="$scratch/duckdb" >&2
javac -d "$scratch/duckdb" "$benchmarks/harness/DuckDb.java"

# run_duckdb SQL...
run_duckdb() { java -cp "$scratch/duckdb:$scratch/duckdb/duckdb_jdbc-$duckdb_version.jar" DuckDb "$@"; }
