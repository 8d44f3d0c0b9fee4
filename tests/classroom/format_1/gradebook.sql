BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('49c3e765d5754756965a43d09d485622','assignment',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('9ac3be8e8bb1417bbdf31470e06342d8','z_scores','54c7626c70b34e8f99ee4b9ba1a65898','GradeCell');
INSERT INTO "base_cell" VALUES('ba33f3c1d9e14b03923e0c25e1152ff0','z_scores','54c7626c70b34e8f99ee4b9ba1a65898','SolutionCell');
INSERT INTO "base_cell" VALUES('1af1d9eb1b6146f7b7a777211eb36a0d','masking_in_words','54c7626c70b34e8f99ee4b9ba1a65898','GradeCell');
INSERT INTO "base_cell" VALUES('36619fa3b3994ecbadf8f300f61872c1','masking_in_words','54c7626c70b34e8f99ee4b9ba1a65898','SolutionCell');
INSERT INTO "base_cell" VALUES('261a85ae49094cbeb2ff65054e244f31','cliffs','54c7626c70b34e8f99ee4b9ba1a65898','GradeCell');
INSERT INTO "base_cell" VALUES('1ecf5052116e40758f135fd740e8d236','cliffs','54c7626c70b34e8f99ee4b9ba1a65898','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('4f6a425af69745c88d4f643c85f5fb3e','356855c29fd04e828e8ab60736257ced','ba33f3c1d9e14b03923e0c25e1152ff0',NULL,NULL);
INSERT INTO "comment" VALUES('e529eda76a9d4a52bd73b410c4cb64d1','356855c29fd04e828e8ab60736257ced','36619fa3b3994ecbadf8f300f61872c1',NULL,NULL);
INSERT INTO "comment" VALUES('d5161c23db034ff3b1b95655dbfbcd45','356855c29fd04e828e8ab60736257ced','1ecf5052116e40758f135fd740e8d236',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('c7aa8a41b5134f3399939cb5d0d9ee78','356855c29fd04e828e8ab60736257ced','9ac3be8e8bb1417bbdf31470e06342d8',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('1646795b22354a34b81a9711a1897eab','356855c29fd04e828e8ab60736257ced','1af1d9eb1b6146f7b7a777211eb36a0d',NULL,2.0,NULL,0);
INSERT INTO "grade" VALUES('d4b7cbc6303d4d559b54d7733f240e18','356855c29fd04e828e8ab60736257ced','261a85ae49094cbeb2ff65054e244f31',2.0,NULL,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('9ac3be8e8bb1417bbdf31470e06342d8',1.0,'code');
INSERT INTO "grade_cells" VALUES('1af1d9eb1b6146f7b7a777211eb36a0d',3.0,'markdown');
INSERT INTO "grade_cells" VALUES('261a85ae49094cbeb2ff65054e244f31',2.0,'code');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('54c7626c70b34e8f99ee4b9ba1a65898','assignment','49c3e765d5754756965a43d09d485622',NULL);
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('ba33f3c1d9e14b03923e0c25e1152ff0');
INSERT INTO "solution_cells" VALUES('36619fa3b3994ecbadf8f300f61872c1');
INSERT INTO "solution_cells" VALUES('1ecf5052116e40758f135fd740e8d236');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('007',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('eddb959a16b34825b6eaa6e0ccee4bdc','49c3e765d5754756965a43d09d485622','007',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('356855c29fd04e828e8ab60736257ced','eddb959a16b34825b6eaa6e0ccee4bdc','54c7626c70b34e8f99ee4b9ba1a65898',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
