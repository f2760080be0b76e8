;;; fix.el --- Picks a fix through Eglot, and expects a commit  -*- lexical-binding: t -*-

(require 'eglot)
(require 'ert)

(setq make-backup-files nil
      create-lockfiles nil
      native-comp-jit-compilation nil
      native-comp-enable-subr-trampolines nil
      eglot-sync-connect t
      ;; Eglot opens a mouse menu unless the last input event was a key.
      last-nonmenu-event ?\r)

(defvar prompts nil)

;; This answers the minibuffer's prompts in place of a user.
(setq completing-read-function
      (lambda (prompt collection &rest _)
        (push prompt prompts)
        (or (seq-find (lambda (choice) (string-match-p "COR-001 · B\\|\\`Allow" choice))
                      (all-completions "" collection))
            "")))

(defun wait-for (what condition)
  (let ((deadline (+ (float-time) 60)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Waited in vain for %s; the prompts were %S" what prompts))
      (accept-process-output nil 0.05)
      ;; Emacs is never idle in batch mode, and Eglot sends changes from an idle timer.
      (mapc #'timer-event-handler (copy-sequence timer-idle-list)))))

(defun git (&rest arguments)
  (string-join (apply #'process-lines "git" arguments) "\n"))

(defun shown ()
  (append prompts (list (with-current-buffer (messages-buffer) (buffer-string)))))

(defun finding-shown-p ()
  (seq-some (lambda (diagnostic) (string-search "COR-001" (flymake-diagnostic-text diagnostic)))
            (flymake-diagnostics)))

(find-file "shop/cart.py")
(call-interactively #'eglot)
(flymake-start)
(wait-for "the diagnostic" #'finding-shown-p)
(search-forward "/ len")
(eglot-code-actions (line-beginning-position) (line-end-position) nil t)
(wait-for "the result" (lambda () (string-search "Fixed COR-001" (string-join (shown)))))

(should (string-search "python3 -m unittest" (string-join (shown))))
(should (string-search "Fixwright-Finding: COR-001" (git "log" "-1")))
(should (string-search "the cart is empty" (buffer-string)))
(wait-for "the diagnostic to go" (lambda () (not (finding-shown-p))))
(save-buffer)
(should (equal (git "status" "--porcelain") ""))
(eglot-shutdown (eglot-current-server) nil 30)
