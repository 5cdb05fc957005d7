# One target for each service, and one for the command line. From the project's root:
#   docker build -f docker/Dockerfile --target extractor -t tieout/extractor .

# The default tags are Ubuntu 22.04, where Java cannot start a thread under Docker before 20.10.10.
FROM maven:3.8.6-eclipse-temurin-11-focal AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -DskipTests package

FROM eclipse-temurin:11.0.15_10-jre-focal AS java
RUN useradd --uid 10001 --user-group --no-create-home tieout
USER 10001:10001
WORKDIR /app
# Mount or copy JDBC drivers that are not bundled here.
ENV TIEOUT_DRIVERS=/drivers

FROM java AS service
# For a 1 GB memory limit, which Java 11.0.15 cannot read under cgroup v2.
ENV JAVA_TOOL_OPTIONS="-Xmx640m -XX:+ExitOnOutOfMemoryError"
EXPOSE 8080
ENTRYPOINT ["java", "-jar", "/app/quarkus-run.jar"]

FROM service AS coordinator
COPY --from=build /source/coordinator/target/quarkus-app /app

FROM service AS extractor
COPY --from=build /source/extractor/target/quarkus-app /app

FROM service AS comparator
COPY --from=build /source/comparator/target/quarkus-app /app

FROM service AS history-writer
COPY --from=build /source/history-writer/target/quarkus-app /app

FROM java AS cli
COPY --from=build /source/cli/target/tieout.jar /app/
COPY --from=build /source/cli/target/lib /app/lib
WORKDIR /work
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-jar", "/app/tieout.jar"]
