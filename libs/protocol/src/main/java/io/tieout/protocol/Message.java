package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/**
 * A message between services. Any message may be lost, repeated or late. Each name below is both
 * the wire type and the value of the metrics' {@code type} label.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Task.ListTables.class, name = "ListTables"),
  @JsonSubTypes.Type(value = Task.Describe.class, name = "Describe"),
  @JsonSubTypes.Type(value = Task.ReadStructure.class, name = "ReadStructure"),
  @JsonSubTypes.Type(value = Reply.StructureRead.class, name = "StructureRead"),
  @JsonSubTypes.Type(value = Task.InspectTable.class, name = "InspectTable"),
  @JsonSubTypes.Type(value = Reply.Inspected.class, name = "Inspected"),
  @JsonSubTypes.Type(value = Task.ComputeSplitPoints.class, name = "Divide"),
  @JsonSubTypes.Type(value = Task.Sample.class, name = "Sample"),
  @JsonSubTypes.Type(value = Task.Explain.class, name = "Explain"),
  @JsonSubTypes.Type(value = Task.Extract.class, name = "Extract"),
  @JsonSubTypes.Type(value = Task.ExtractBatch.class, name = "ExtractBatch"),
  @JsonSubTypes.Type(value = Task.ReadReplication.class, name = "ReadReplication"),
  @JsonSubTypes.Type(value = Reply.ReplicationRead.class, name = "ReplicationRead"),
  @JsonSubTypes.Type(value = Reply.Failed.class, name = "Failed"),
  @JsonSubTypes.Type(value = Reply.Tables.class, name = "Tables"),
  @JsonSubTypes.Type(value = Reply.Described.class, name = "Described"),
  @JsonSubTypes.Type(value = Reply.SplitPoints.class, name = "Divided"),
  @JsonSubTypes.Type(value = Reply.Sampled.class, name = "Sampled"),
  @JsonSubTypes.Type(value = Reply.Explained.class, name = "Explained"),
  @JsonSubTypes.Type(value = Reply.ComparisonResultChunk.class, name = "Findings"),
  @JsonSubTypes.Type(value = Task.ExportSnapshot.class, name = "Pin"),
  @JsonSubTypes.Type(value = WriterTask.Prepare.class, name = "Prepare"),
  @JsonSubTypes.Type(value = WriterTask.Stage.class, name = "Stage"),
  @JsonSubTypes.Type(value = WriterTask.Apply.class, name = "Apply"),
  @JsonSubTypes.Type(value = WriterTask.Discard.class, name = "Discard"),
  @JsonSubTypes.Type(value = WriterTask.Abort.class, name = "Abort"),
  @JsonSubTypes.Type(value = WriterTask.QueryHistory.class, name = "Recall"),
  @JsonSubTypes.Type(value = Reply.SnapshotExported.class, name = "Pinned"),
  @JsonSubTypes.Type(value = Reply.Prepared.class, name = "Prepared"),
  @JsonSubTypes.Type(value = Reply.Applied.class, name = "Applied"),
  @JsonSubTypes.Type(value = Reply.Done.class, name = "Done"),
  @JsonSubTypes.Type(value = RepairTask.LookUpRows.class, name = "LookUpRows"),
  @JsonSubTypes.Type(value = RepairTask.CreateStaging.class, name = "CreateStaging"),
  @JsonSubTypes.Type(value = RepairTask.StageSteps.class, name = "StageSteps"),
  @JsonSubTypes.Type(value = RepairTask.ApplySteps.class, name = "ApplySteps"),
  @JsonSubTypes.Type(value = RepairTask.AbortSteps.class, name = "AbortSteps"),
  @JsonSubTypes.Type(value = RepairTask.DropStaging.class, name = "DropStaging"),
  @JsonSubTypes.Type(value = RepairReply.RowsFound.class, name = "RowsFound"),
  @JsonSubTypes.Type(value = RepairReply.Committed.class, name = "Committed"),
  @JsonSubTypes.Type(value = ScanResultChunk.class, name = "Partial"),
  @JsonSubTypes.Type(value = WorkerHeartbeat.class, name = "Heartbeat"),
  @JsonSubTypes.Type(value = CoordinatorHeartbeat.class, name = "Agenda"),
  @JsonSubTypes.Type(value = Cancel.class, name = "Cancel"),
  @JsonSubTypes.Type(value = ChangeTask.TraceKeys.class, name = "TraceKeys"),
  @JsonSubTypes.Type(value = ChangeTask.ReadChanges.class, name = "ReadChanges"),
  @JsonSubTypes.Type(value = ChangeTask.ExtractChanged.class, name = "ExtractChanged"),
  @JsonSubTypes.Type(value = ChangeTask.MaintainFeed.class, name = "MaintainFeed"),
  @JsonSubTypes.Type(value = ChangeTask.DropFeed.class, name = "DropFeed"),
  @JsonSubTypes.Type(value = ChangeTask.ExplainFeed.class, name = "ExplainFeed"),
  @JsonSubTypes.Type(value = ChangeReply.KeysTraced.class, name = "KeysTraced"),
  @JsonSubTypes.Type(value = ChangeReply.ChangesRead.class, name = "ChangesRead"),
  @JsonSubTypes.Type(value = ChangeReply.FeedMaintained.class, name = "FeedMaintained"),
  @JsonSubTypes.Type(value = ChangeReply.FeedDescribed.class, name = "FeedDescribed"),
  @JsonSubTypes.Type(value = DivisionTask.ListDivisions.class, name = "ListDivisions"),
  @JsonSubTypes.Type(value = DivisionTask.SampleKeys.class, name = "SampleKeys"),
  @JsonSubTypes.Type(value = DivisionTask.LocateKeys.class, name = "LocateKeys"),
  @JsonSubTypes.Type(value = DivisionTask.ReadTableVersion.class, name = "ReadTableVersion"),
  @JsonSubTypes.Type(value = DivisionReply.Divisions.class, name = "Divisions"),
  @JsonSubTypes.Type(value = DivisionReply.Keys.class, name = "Keys"),
  @JsonSubTypes.Type(value = DivisionReply.TableVersion.class, name = "TableVersion")
})
public interface Message {}
