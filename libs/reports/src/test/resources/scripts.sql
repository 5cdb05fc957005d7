-- SqlServerScript
set quoted_identifier on
set xact_abort on
set dateformat ymd
declare @tieout_size bigint, @tieout_first sql_variant, @tieout_message nvarchar(2048)
begin transaction
delete top (1) from t where a = 1
(cast(cast(c as nvarchar(max)) as varbinary(max)) + 0x01) = (cast(cast(N'it''s é\' + char(10) + 'GO' + char(10) + char(36) + '(name) &name;' as nvarchar(max)) as varbinary(max)) + 0x01)
(cast(cast(c as nvarchar(max)) as varbinary(max)) + 0x01) = (cast(cast('a ' as nvarchar(max)) as varbinary(max)) + 0x01)
(cast(cast(rtrim(c) as nvarchar(max)) as varbinary(max)) + 0x01) = (cast(cast(rtrim('') as nvarchar(max)) as varbinary(max)) + 0x01)
(cast(cast(c as nvarchar(max)) as varbinary(max)) + 0x01) = (cast(cast('a' as nvarchar(max)) as varbinary(max)) + 0x01)
(cast(c as varbinary(max)) + 0x01) = (cast(0x00ff as varbinary(max)) + 0x01)
c = 1
c = -1.5
c = '0.1'
c = '1E+300'
c = '2022-06-30'
c = '2022-06-30 23:59:00'
c = '2022-06-30 23:59:59.123456'
if not (a = 1) begin set @tieout_message = 'Repair aborted: it''s so'; throw 50000, @tieout_message, 1; end;
delete from t; if @@rowcount <> 1 throw 50000, 'Repair aborted: a statement did not touch exactly one row. Compare again', 1;
if exists (select 1 from sys.identity_columns where object_id = object_id('"S"."T"') and quotename(name, '"') in ('"ID"', '"it''s"')) set identity_insert "S"."T" on;
if exists (select 1 from sys.identity_columns where object_id = object_id('"S"."T"') and quotename(name, '"') in ('"ID"', '"it''s"')) set identity_insert "S"."T" off;
set @tieout_size = (select ceiling((iif(cast(increment as bigint) > 0, v.high, v.low) - cast(current_value as decimal(38, 0))) / cast(increment as bigint)) + 1 from sys.sequences, (select max(a) high, min(a) low from t) v where object_id = object_id('q')); if @tieout_size > 0 exec sp_sequence_get_range 'q', @tieout_size, @tieout_first output;
commit
-- OracleScript
whenever sqlerror exit failure rollback
set define off
alter session set time_zone = '+00:00' nls_sort = binary nls_comp = binary nls_calendar = gregorian nls_numeric_characters = '.,' nls_date_format = 'YYYY-MM-DD HH24:MI:SS' nls_timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF' nls_timestamp_tz_format = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'
delete from t where a = 1 and rownum <= 1
standard_hash(c, 'SHA256') = standard_hash(to_char(unistr('it\0027s\0020\00e9\005c') || chr(10) || 'GO' || chr(10) || '$(name) ' || chr(38) || 'name;'), 'SHA256')
standard_hash(c, 'SHA256') = standard_hash(to_nchar('a '), 'SHA256')
c = cast(' ' as nchar(1))
dbms_lob.compare(c, to_clob(to_clob('') || 'a')) = 0
c = hextoraw('00ff')
c = true
c = -1.5
c = to_binary_float('0.1')
c = to_binary_double('1E+300')
c = timestamp '2022-06-30 00:00:00'
c = timestamp '2022-06-30 23:59:00'
c = timestamp '2022-06-30 23:59:59.123456 +00:00'
declare tieout_number number; tieout_last number; tieout_next number; begin
select count(*) into tieout_number from dual where a = 1; if tieout_number = 0 then raise_application_error(-20000, 'Repair aborted: it''s so'); end if;
delete from t; if sql%rowcount <> 1 then raise_application_error(-20000, 'Repair aborted: a statement did not touch exactly one row. Compare again'); end if;
select max(a) into tieout_number from t; tieout_last := q.nextval; while tieout_last < tieout_number loop tieout_next := q.nextval; exit when tieout_next <= tieout_last; tieout_last := tieout_next; end loop;
end;
/
commit
-- HanaScript
set transaction read write
delete from t where "$rowid$" = (select min("$rowid$") from t where a = 1)
c = N'it''s é\' || char(10) || 'GO' || char(10) || '$(name) &name;'
c = 'a '
c = ''
c = 'a'
c = x'00ff'
c = true
c = -1.5
c = cast('0.1' as real)
c = cast('1E+300' as double)
c = '2022-06-30'
c = '2022-06-30 23:59:00'
c = '2022-06-30 23:59:59.123456'
do begin declare tieout_number bigint;
select count(*) into tieout_number from sys.dummy where a = 1; if :tieout_number = 0 then signal sql_error_code 10000 set message_text = 'Repair aborted: it''s so'; end if;
delete from t; if ::rowcount <> 1 then signal sql_error_code 10000 set message_text = 'Repair aborted: a statement did not touch exactly one row. Compare again'; end if;
end;;
commit
