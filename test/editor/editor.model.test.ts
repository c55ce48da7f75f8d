// The editor's tests run as one file, so that the extension is packaged, and the editor started, only once.
// The walkthrough comes first, since any correction ticks its last step.
import './walkthrough';
import './repairs';
import './flags';
import './parsing';
import './looks';
import './files';
import './tasks';
import './batches';
import './errors';
// This comes last, since it closes the window that the others share.
import './firstUse';
