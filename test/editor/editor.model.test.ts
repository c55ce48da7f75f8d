// The editor's tests run as one file, so that the extension is packaged, and the editor started, only once.
import './repairs';
import './flags';
import './parsing';
import './looks';
import './files';
// These come last, since each closes the window that the others share.
import './clutter';
import './firstUse';
